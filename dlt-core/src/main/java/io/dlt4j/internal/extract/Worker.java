package io.dlt4j.internal.extract;

import io.dlt4j.internal.ArrowMemory;
import io.dlt4j.internal.batch.Arena;
import io.dlt4j.internal.batch.Batch;
import io.dlt4j.internal.resource.Hints;
import io.dlt4j.internal.spool.Chunk;
import io.dlt4j.internal.spool.Identity;
import io.dlt4j.internal.spool.LoadPackage;
import io.dlt4j.internal.spool.SpoolWriter;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import org.apache.arrow.memory.BufferAllocator;

/** What one thread of an extraction has to itself: its Arrow memory, and its file in the load package. */
final class Worker implements AutoCloseable {
    private final Extraction extraction;
    private final BooleanSupplier stopped;
    private final SpoolWriter spool;
    private final BufferAllocator allocator = ArrowMemory.open();

    Worker(Extraction extraction, LoadPackage loadPackage, BooleanSupplier stopped) {
        this.extraction = extraction;
        this.stopped = stopped;
        this.spool = loadPackage.writer();
    }

    Extraction extraction() {
        return extraction;
    }

    BufferAllocator allocator() {
        return allocator;
    }

    /** A source may swallow an interrupt, so each record and batch asks. */
    void checkRunning() {
        if (stopped.getAsBoolean()) {
            throw new CancellationException();
        }
    }

    void spool(String table, Chunk.Order order, Batch batch, Hints hints, Arena arena) {
        extraction.profile().add(table, order, batch);
        extraction.spooled(spool.write(table, order, batch, new Identity(hints, extraction.names()), arena));
    }

    @Override
    public void close() {
        try (allocator) {
            spool.close();
        }
    }
}
