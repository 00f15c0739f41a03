package io.dlt4j.duckdb;

import io.dlt4j.destination.Load;
import io.dlt4j.destination.TableFamily;
import io.dlt4j.destination.Write;
import java.sql.SQLException;
import java.util.Optional;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the engine's memory small while a load is written: by a {@link MemoryBudget} if it has long statements, and otherwise
 * by a {@link CacheTrimmer} on each stream. For one thread at a time.
 */
final class Thrift {
    private final DuckDBConnection connection;
    private Optional<MemoryBudget> budget = Optional.empty();
    private @Nullable CacheTrimmer trimmer;
    private boolean givenUp;

    Thrift(DuckDBConnection connection) {
        this.connection = connection;
    }

    /** Before the first statement of a large load. */
    void begin(Load load) {
        if (!givenUp && load.families().stream().anyMatch(Thrift::takesLongStatements)) {
            budget = MemoryBudget.hold(
                    connection,
                    load.families().stream()
                            .flatMap(family -> family.tables().stream())
                            .mapToInt(table -> table.table().columns().size())
                            .max()
                            .orElse(0));
        }
    }

    /** The reader to insert from, which takes this one over. */
    ArrowReader streaming(ArrowReader batches, BufferAllocator allocator) {
        if (givenUp || budget.isPresent()) {
            return batches;
        }
        trimmer = new CacheTrimmer(batches, connection, allocator);
        return trimmer;
    }

    /**
     * Ends for good if it may be the cause of a failure, and says whether it did. Very long values may not fit a lowered
     * limit, and what that spills may not fit the disk.
     */
    boolean givesUpFor(SQLException failure) {
        boolean limited = budget.isPresent() || (trimmer != null && trimmer.hasTrimmed());
        if (givenUp || !limited || !DuckDbErrors.mayBeForWantOfMemory(failure)) {
            return false;
        }
        givenUp = true;
        end();
        return true;
    }

    /** Puts the usual limit back. */
    void end() {
        budget.ifPresent(MemoryBudget::close);
        budget = Optional.empty();
    }

    private static boolean takesLongStatements(TableFamily family) {
        return family.write() instanceof Write.Merge
                || family.root().batches().parquet().isPresent();
    }
}
