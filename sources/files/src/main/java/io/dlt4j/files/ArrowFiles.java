package io.dlt4j.files;

import io.dlt4j.Partition;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.arrow.compression.CommonsCompressionFactory;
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
                    : new ArrowStreamReader(Files.newByteChannel(local), allocator, CommonsCompressionFactory.INSTANCE);
        });
    }
}
