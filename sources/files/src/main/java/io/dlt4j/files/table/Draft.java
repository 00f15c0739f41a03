package io.dlt4j.files.table;

import io.dlt4j.internal.ArrowMemory;
import io.dlt4j.internal.batch.Arena;
import io.dlt4j.internal.batch.Vectors;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorLoader;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ReadChannel;
import org.apache.arrow.vector.ipc.WriteChannel;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.ipc.message.MessageSerializer;

/**
 * A table's records, kept from its survey in the types that its first rows suggested. If the whole column bears those
 * out, as it mostly does, the text need not be parsed again.
 *
 * @param file has, for each batch, the count of its rows, their lines, and an Arrow message
 */
record Draft(Path file, List<Output> guess) {
    /** Reads the records to their end or, if the guess proves wrong, that far. */
    static Optional<Draft> write(Records records, List<Output> guess, Path file) throws IOException {
        TableBatch.Source batches = TableBatch.of(records, guess);
        try (BufferAllocator allocator = ArrowMemory.open();
                WriteChannel out = new WriteChannel(
                        FileChannel.open(file, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE))) {
            for (boolean more = true; more; ) {
                try (Arena arena = new Arena(allocator)) {
                    TableBatch batch = batches.next(arena);
                    write(batch, out);
                    more = batch.rows() > 0;
                }
            }
            return Optional.of(new Draft(file, guess));
        } catch (TableBatch.Misfit wrongGuess) {
            Files.delete(file);
            return Optional.empty();
        }
    }

    boolean has(List<Output> outputs) {
        return Set.copyOf(guess).containsAll(outputs);
    }

    /** Some columns that it {@link #has}. They can be read once. */
    TableBatch.Source open(List<Output> outputs) throws IOException {
        ReadChannel in = new ReadChannel(FileChannel.open(file, StandardOpenOption.DELETE_ON_CLOSE));
        Set<Output> wanted = Set.copyOf(outputs);
        return new TableBatch.Source() {
            @Override
            public TableBatch next(Arena arena) throws IOException {
                long[] lines = new long[(int) longs(in, 1).get()];
                longs(in, lines.length).get(lines);
                List<FieldVector> all = Output.schema(guess).getFields().stream()
                        .map(arena::vector)
                        .toList();
                try (ArrowRecordBatch body = MessageSerializer.deserializeRecordBatch(in, arena.allocator())) {
                    new VectorLoader(new VectorSchemaRoot(all)).load(body);
                }
                return new TableBatch(
                        IntStream.range(0, all.size())
                                .filter(column -> wanted.contains(guess.get(column)))
                                .mapToObj(all::get)
                                .toList(),
                        lines);
            }

            @Override
            public void close() throws IOException {
                in.close();
            }
        };
    }

    private static void write(TableBatch batch, WriteChannel out) throws IOException {
        ByteBuffer lines = ByteBuffer.allocate((1 + batch.rows()) * Long.BYTES);
        lines.asLongBuffer().put(batch.rows()).put(batch.lines());
        out.write(lines);
        try (ArrowRecordBatch body = Vectors.batch(batch.rows(), batch.columns())) {
            MessageSerializer.serialize(out, body);
        }
    }

    private static LongBuffer longs(ReadChannel in, int count) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(count * Long.BYTES);
        in.readFully(bytes);
        return bytes.flip().asLongBuffer();
    }
}
