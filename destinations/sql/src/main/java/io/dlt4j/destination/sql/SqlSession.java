package io.dlt4j.destination.sql;

import io.dlt4j.DltException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A JDBC connection whose running statement another thread can cancel. It owns the connection. */
public final class SqlSession implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(SqlSession.class);

    private final Connection connection;
    private volatile @Nullable Statement running;
    private volatile boolean cancelled;

    /** Reads the row that a result is on. */
    @FunctionalInterface
    public interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    public SqlSession(Connection connection) {
        this.connection = connection;
    }

    /** Runs a statement, and returns how many rows it changed, or -1. */
    public long execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            start(statement, sql);
            statement.execute(sql);
            return statement.getLargeUpdateCount();
        } finally {
            running = null;
        }
    }

    /** Runs a query with a small result. */
    public <T> List<T> query(String sql, RowReader<T> reader, String... parameters) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int index = 0; index < parameters.length; index++) {
                statement.setString(index + 1, parameters[index]);
            }
            start(statement, sql);
            try (ResultSet result = statement.executeQuery()) {
                List<T> rows = new ArrayList<>();
                while (result.next()) {
                    rows.add(reader.read(result));
                }
                return rows;
            }
        } finally {
            running = null;
        }
    }

    /** Commits. It cannot be cancelled, which would only leave its outcome in doubt. */
    public void commit() throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute("COMMIT");
        }
    }

    /** Fails the running statement and all later ones. Safe to call from any thread, at any time. */
    public void cancel() {
        cancelled = true;
        Statement statement = running;
        if (statement != null) {
            try {
                statement.cancel();
            } catch (SQLException e) {
                LOG.debug("The statement ended before it could be cancelled.", e);
            }
        }
    }

    /** Throws if the session was cancelled or the thread interrupted. A long wait or transfer calls it as it goes. */
    public void checkCancelled() {
        if (cancelled || Thread.currentThread().isInterrupted()) {
            throw new DltException(DltException.Kind.CANCELLED, "The run was cancelled.", "");
        }
    }

    /** Closes the connection, which rolls back what was not committed. A failure here changes no outcome. */
    @Override
    public void close() {
        try {
            connection.close();
        } catch (SQLException e) {
            LOG.debug("The connection did not close cleanly.", e);
        }
    }

    private void start(Statement statement, String sql) {
        running = statement;
        checkCancelled();
        LOG.debug("{}", sql);
    }
}
