package io.dlt4j.duckdb;

import io.dlt4j.embedded.EmbeddedDuckDb;
import io.dlt4j.internal.batch.ForwardingReader;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Batches on their way into or out of a database, between which its cache is kept small. The engine keeps every block
 * that it has read or written, up to 80% of the machine's memory, though a stream never comes back to one.
 *
 * <p>The only way to empty that cache is to lower the memory limit, which is the whole database's. So that is done for
 * a moment, never below what is in other use, and only while nobody else is connected or has set a limit.
 */
final class CacheTrimmer extends ForwardingReader {
    private static final Logger LOG = LoggerFactory.getLogger(CacheTrimmer.class);
    private static final long PERIOD_NANOS = 250_000_000;
    private static final long KEPT_BYTES = 96L << 20;

    private static final String USAGE = """
            SELECT sum(memory_usage_bytes) FILTER (tag = 'BASE_TABLE'), sum(memory_usage_bytes) FILTER (tag <> 'BASE_TABLE'),
              (FROM duckdb_connection_count()), current_setting('memory_limit')
            FROM duckdb_memory()""";

    private final DuckDBConnection streaming;
    private long trimmed = System.nanoTime();
    private @Nullable String defaultLimit;

    CacheTrimmer(ArrowReader batches, DuckDBConnection streaming, BufferAllocator allocator) {
        super(batches, allocator);
        this.streaming = streaming;
    }

    @Override
    public boolean loadNextBatch() throws IOException {
        if (System.nanoTime() - trimmed > PERIOD_NANOS) {
            trim();
            trimmed = System.nanoTime();
        }
        return super.loadNextBatch();
    }

    @Override
    protected void closeReadSource() throws IOException {
        reader.close();
    }

    void trim() {
        try (Connection own = streaming.duplicate();
                Statement statement = own.createStatement()) {
            trim(statement);
        } catch (SQLException e) {
            LOG.debug("The cache stays as it is.", e);
        }
    }

    private void trim(Statement statement) throws SQLException {
        ResultSet usage = statement.executeQuery(USAGE);
        usage.next();
        long cached = usage.getLong(1);
        long inUse = usage.getLong(2);
        boolean alone = usage.getLong(3) == 2;
        String limit = usage.getString(4);
        // What is kept is also the room for whatever the stream's statement allocates in that moment.
        long kept = Math.max(KEPT_BYTES, inUse / 2);
        if (alone && cached > kept && limit.equals(defaultLimit())) {
            try {
                statement.execute("SET GLOBAL memory_limit = '" + (inUse + kept) + " bytes'");
            } finally {
                statement.execute("RESET GLOBAL memory_limit");
            }
        }
    }

    private String defaultLimit() throws SQLException {
        if (defaultLimit == null) {
            try (Connection fresh = EmbeddedDuckDb.inMemory();
                    Statement statement = fresh.createStatement();
                    ResultSet setting = statement.executeQuery("SELECT current_setting('memory_limit')")) {
                setting.next();
                defaultLimit = setting.getString(1);
            }
        }
        return defaultLimit;
    }
}
