package io.dlt4j.duckdb;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.duckdb.DuckDBConnection;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A setting of the whole database, changed until this is closed. It must be one on which no query's result depends. */
record BorrowedSetting(DuckDBConnection connection, String name, long before) implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(BorrowedSetting.class);

    static BorrowedSetting set(DuckDBConnection connection, String name, long value) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            ResultSet current = statement.executeQuery("SELECT current_setting('" + name + "')");
            current.next();
            BorrowedSetting borrowed = new BorrowedSetting(connection, name, current.getLong(1));
            statement.execute("SET GLOBAL " + name + " = " + value);
            return borrowed;
        }
    }

    /** On another connection, since this one's transaction may have failed. */
    @Override
    public void close() {
        try (Connection other = connection.duplicate();
                Statement statement = other.createStatement()) {
            statement.execute("SET GLOBAL " + name + " = " + before);
        } catch (SQLException e) {
            LOG.debug("The database has failed, and starts with its default settings when it is opened again.", e);
        }
    }
}
