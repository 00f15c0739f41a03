package io.dlt4j.files;

import io.dlt4j.DltException;
import io.dlt4j.Partition;
import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.arrow.compression.CommonsCompressionFactory;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowFileReader;
import org.apache.arrow.vector.ipc.ArrowStreamReader;

/** Reads Arrow IPC, in its file format or its stream format. */
final class ArrowFiles {
    private ArrowFiles() {}

    static Partition<Map<String, Object>> partition(DataFile file, Scratch scratch) {
        return Partition.arrow(file.label(), allocator -> {
            Path local = scratch.local(file);
            Signature signature = Signature.of(file.label(), local);
            signature.require(FileFormat.ARROW);
            return signature.isArrowFile()
                    ? new ArrowFileReader(Files.newByteChannel(local), allocator, CommonsCompressionFactory.INSTANCE)
                    : stream(file.label(), Files.newByteChannel(local), allocator);
        });
    }

    /** Arrow's reader stops at the end of the first stream, whatever follows. */
    private static ArrowStreamReader stream(String label, SeekableByteChannel bytes, BufferAllocator allocator) {
        return new ArrowStreamReader(bytes, allocator, CommonsCompressionFactory.INSTANCE) {
            @Override
            public boolean loadNextBatch() throws IOException {
                boolean more = super.loadNextBatch();
                if (!more && bytes.position() < bytes.size()) {
                    throw new DltException(
                            DltException.Kind.MALFORMED_INPUT,
                            "Cannot read " + label + ": it goes on after the end of its Arrow stream.",
                            "If files were joined, load them with a glob instead.");
                }
                return more;
            }
        };
    }
}
