package io.dlt4j.internal.extract;

import io.dlt4j.internal.ArrowMemory;
import io.dlt4j.internal.batch.Arena;
import io.dlt4j.internal.batch.Batch;
import io.dlt4j.internal.resource.Hints;
import io.dlt4j.internal.spool.Chunk;
import io.dlt4j.internal.spool.Identity;
import io.dlt4j.internal.spool.SpoolWriter;
import java.util.concurrent.CancellationException;
import org.apache.arrow.memory.BufferAllocator;
import org.jspecify.annotations.Nullable;

/** What one thread of an extraction has to itself: its Arrow memory, and its file in the load package. */
final class Worker implements AutoCloseable {
    private final Extraction extraction;
    private final Crew crew;
    private final BufferAllocator allocator = ArrowMemory.open();
    private @Nullable SpoolWriter spool;

    Worker(Extraction extraction, Crew crew) {
        this.extraction = extraction;
        this.crew = crew;
    }

    Extraction extraction() {
        return extraction;
    }

    BufferAllocator allocator() {
        return allocator;
    }

    /** A source may swallow an interrupt, so each record and batch asks. */
    void checkRunning() {
        if (crew.isStopped()) {
            throw new CancellationException();
        }
    }

    void spool(String table, Chunk.Order order, Batch batch, Hints hints, Arena arena) {
        Packing packing = extraction.packing();
        packing.profile().add(table, order, batch);
        if (spool == null) {
            spool = packing.loadPackage().writer();
        }
        packing.chunks().add(spool.write(table, order, batch, new Identity(hints, extraction.names()), arena));
    }

    /** Waits while the run's own thread commits the package. For a crew's only worker. */
    void awaitCheckpoint() {
        endFile();
        crew.sendErrand(() -> {
            extraction.checkpoint();
            return true;
        });
    }

    @Override
    public void close() {
        try (allocator) {
            endFile();
        }
    }

    private void endFile() {
        SpoolWriter open = spool;
        spool = null;
        if (open != null) {
            open.close();
        }
    }
}
