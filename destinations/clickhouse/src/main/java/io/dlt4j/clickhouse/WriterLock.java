package io.dlt4j.clickhouse;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.clickhouse.client.api.query.QuerySettings;
import com.clickhouse.data.ClickHouseFormat;
import java.net.URLEncoder;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The turn to write to a dataset. The server runs one query of an id at a time, so the lock is a query that never ends,
 * and it goes with its connection. It only keeps writers from undoing each other's work: what makes a writer harmless
 * once it has lost the lock is {@link Staging}.
 */
final class WriterLock implements AutoCloseable {
    private static final Duration FIRST_PAUSE = Duration.ofMillis(50);
    private static final int DOUBLINGS = 3;

    private static final Logger LOG = LoggerFactory.getLogger(WriterLock.class);

    /** Its few bytes are never read. Sending them is how the server finds that a machine has vanished. */
    private static final String ENDLESS = "SELECT 0 UNION ALL SELECT sleep(0.05) FROM numbers()";

    private static final Map<String, String> SETTINGS = Server.settings("""
            readonly=2 cancel_http_readonly_queries_on_client_close=1 replace_running_query=0
            max_block_size=1 max_execution_time=0 http_response_buffer_size=0""");

    private final Server holder;

    private WriterLock(Server holder) {
        this.holder = holder;
    }

    /** Waits for the lock, until the thread is interrupted. */
    static WriterLock await(Address address, String dataset) throws SQLException {
        Server holder = new Server(address, SETTINGS);
        try {
            for (int refusals = 0; !take(holder, dataset); refusals++) {
                // The lock of a run that has just ended lingers for a moment.
                if (refusals == 2) {
                    LOG.info("Waiting for another run that is loading into the dataset {}.", dataset);
                }
                pause(refusals);
            }
            return new WriterLock(holder);
        } catch (SQLException | RuntimeException e) {
            holder.close();
            throw e;
        }
    }

    static boolean isHeld(Server server, String dataset) throws SQLException {
        return !unlessInUse(
                () -> server.execute("SELECT 0", lockOf(dataset).serverSetting("replace_running_query", "0")));
    }

    /** Returns false if the server was running another statement of that id. */
    static boolean unlessInUse(Server.Work<?> statement) throws SQLException {
        try {
            statement.run();
            return true;
        } catch (SQLException e) {
            if (ClickHouseErrors.code(e) == ClickHouseErrors.ID_IN_USE) {
                return false;
            }
            throw e;
        }
    }

    /** Each refusal is an error in the server's log, so the pauses grow with the number that came before. */
    static void pause(int earlier) throws SQLException {
        LockSupport.parkNanos(FIRST_PAUSE.toNanos() << Math.min(earlier, DOUBLINGS));
        if (Thread.currentThread().isInterrupted()) {
            throw new SQLException("The wait was interrupted.");
        }
    }

    @Override
    public void close() {
        holder.close();
    }

    private static boolean take(Server holder, String dataset) throws SQLException {
        return unlessInUse(() -> holder.stream(ENDLESS, lockOf(dataset).setFormat(ClickHouseFormat.TabSeparated)));
    }

    private static QuerySettings lockOf(String dataset) {
        return new QuerySettings().setQueryId("dlt4j-lock-" + URLEncoder.encode(dataset, UTF_8));
    }
}
