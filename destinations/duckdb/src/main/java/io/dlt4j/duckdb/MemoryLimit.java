package io.dlt4j.duckdb;

import io.dlt4j.destination.sql.SqlSession;
import io.dlt4j.embedded.EmbeddedDuckDb;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collections;
import java.util.OptionalLong;
import java.util.Set;
import java.util.WeakHashMap;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/**
 * A database's {@code memory_limit}, which is the only way to make the engine give memory back. It binds every connection,
 * so it is ours to lower only while nobody else is at work or has set one. For one thread at a time.
 */
final class MemoryLimit implements AutoCloseable {
    private static final String SETTING = "SELECT parse_formatted_bytes(current_setting('memory_limit'))";
    private static final String USAGE =
            "SELECT sum(memory_usage_bytes) FILTER (tag = 'BASE_TABLE'), sum(memory_usage_bytes) FILTER (tag <> 'BASE_TABLE') FROM duckdb_memory()";

    /** The connections that datasets keep between their queries. */
    private static final Set<Connection> IDLE =
            Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

    private static volatile @Nullable Long usual;

    /** No {@link SqlSession}, which would not put the limit back for a thread that is interrupted. */
    private final Connection own;

    private final String url;
    private OptionalLong lowered = OptionalLong.empty();

    /** The bytes that the engine holds. */
    record Usage(long cache, long other) {}

    /** Has a connection of its own, beside the one for whose sake the limit is lowered. */
    MemoryLimit(DuckDBConnection working) throws SQLException {
        this.url = working.getMetaData().getURL();
        this.own = working.duplicate();
    }

    /** Notes that a connection does nothing, until it is {@link #busy} again. */
    static void idle(Connection connection) {
        IDLE.add(connection);
    }

    static void busy(Connection connection) {
        IDLE.remove(connection);
    }

    Usage usage() throws SQLException {
        try (Statement statement = own.createStatement();
                ResultSet sums = statement.executeQuery(USAGE)) {
            sums.next();
            return new Usage(sums.getLong(1), sums.getLong(2));
        }
    }

    long threads() throws SQLException {
        return number(own, "SELECT current_setting('threads')");
    }

    /** Whether the working connection is the only one at work. */
    boolean isAlone() throws SQLException {
        return number(own, "FROM duckdb_connection_count()") - idleConnections() == 2;
    }

    /** Lowers it, if that is ours to do and it is higher, and says whether it did. */
    boolean lowerTo(long bytes) throws SQLException {
        if (!isAlone() || usual() <= bytes || number(own, SETTING) != usual()) {
            return false;
        }
        try {
            execute("SET GLOBAL memory_limit = '" + bytes + " bytes'");
        } finally {
            // Even a limit that the engine could not keep to stays in its settings.
            lowered = OptionalLong.of(number(own, SETTING));
        }
        return true;
    }

    /** Puts the limit back, unless somebody else has set one since. */
    @Override
    public void close() throws SQLException {
        try (own) {
            if (lowered.isPresent() && lowered.getAsLong() == number(own, SETTING)) {
                execute("RESET GLOBAL memory_limit");
            }
        }
    }

    private int idleConnections() throws SQLException {
        int count = 0;
        synchronized (IDLE) {
            for (Connection idle : IDLE) {
                count += !idle.isClosed() && idle.getMetaData().getURL().equals(url) ? 1 : 0;
            }
        }
        return count;
    }

    private static long usual() throws SQLException {
        Long known = usual;
        if (known == null) {
            try (Connection fresh = EmbeddedDuckDb.inMemory()) {
                known = number(fresh, SETTING);
                usual = known;
            }
        }
        return known;
    }

    private void execute(String sql) throws SQLException {
        try (Statement statement = own.createStatement()) {
            statement.execute(sql);
        }
    }

    private static long number(Connection connection, String query) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(query)) {
            result.next();
            return result.getLong(1);
        }
    }
}
