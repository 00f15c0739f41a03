package io.dlt4j.internal.normalize;

import io.dlt4j.destination.ParquetDestination;
import io.dlt4j.destination.ParquetRows;
import io.dlt4j.internal.ArrowMemory;
import io.dlt4j.internal.batch.Arena;
import io.dlt4j.internal.batch.Batch;
import io.dlt4j.internal.decode.ArrowDecoder;
import io.dlt4j.internal.decode.Guard;
import io.dlt4j.internal.decode.Nesting;
import io.dlt4j.internal.naming.Names;
import io.dlt4j.internal.resource.Hints;
import io.dlt4j.internal.resource.Origin;
import io.dlt4j.internal.resource.Settings;
import io.dlt4j.internal.spool.Chunk;
import io.dlt4j.internal.spool.Identity;
import io.dlt4j.internal.spool.LoadPackage;
import io.dlt4j.internal.spool.Manifest;
import io.dlt4j.internal.spool.SpoolWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;

/** Spools and profiles the rows of attached files, as reading them would have done. */
record Unpacker(LoadPackage loadPackage, Profile profile, Settings settings) {
    /** The same load without attachments. The stored manifest stays as it is. */
    Manifest unpack(Manifest manifest) {
        List<Chunk> chunks = new ArrayList<>();
        try (BufferAllocator allocator = ArrowMemory.open();
                SpoolWriter spool = loadPackage.writer()) {
            for (Chunk chunk : manifest.chunks()) {
                chunks.add(chunk.with(Optional.empty()));
                Hints hints = manifest.resources().get(chunk.order().resource()).hints();
                chunk.attachedIn(loadPackage)
                        .ifPresent(file -> chunks.addAll(unpack(chunk, file, hints, spool, allocator)));
            }
        }
        return manifest.withChunks(chunks);
    }

    private List<Chunk> unpack(
            Chunk chunk, ParquetRows.File file, Hints hints, SpoolWriter spool, BufferAllocator allocator) {
        Names names = settings.names();
        Nesting nesting = new Nesting(names, hints);
        Guard guard = new Guard(settings.limits(), file::label);
        List<Chunk> chunks = new ArrayList<>();
        try (ArrowReader reader = ((ParquetDestination) settings.destination()).decode(file, allocator)) {
            for (long before = 0;
                    reader.loadNextBatch();
                    before += reader.getVectorSchemaRoot().getRowCount()) {
                VectorSchemaRoot rows = reader.getVectorSchemaRoot();
                Chunk.Order order =
                        new Chunk.Order(chunk.order().resource(), chunk.order().partition(), chunks.size() + 1);
                try (Arena arena = new Arena(allocator)) {
                    Batch batch = new Batch(
                            ArrowDecoder.decode(rows, reader, 0, rows.getRowCount(), nesting, guard, arena),
                            chunk.origin(),
                            LongStream.rangeClosed(before + 1, before + rows.getRowCount())
                                    .map(Origin::record)
                                    .toArray());
                    profile.add(chunk.table(), order, batch);
                    chunks.add(spool.write(chunk.table(), order, batch, new Identity(hints, names), arena));
                }
            }
            return chunks;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
