package io.dlt4j.duckdb;

import io.dlt4j.destination.Transaction;
import io.dlt4j.destination.sql.SqlEngine;
import io.dlt4j.destination.sql.SqlTransaction;
import io.dlt4j.embedded.EmbeddedDuckDb;
import io.dlt4j.testkit.Engine;
import io.dlt4j.testkit.Faults;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;

/** A DuckDB file, looked at through a connection of its own. */
public record DuckDbUnderTest(Path file) implements Engine {
    @Override
    public String name() {
        return "duckdb";
    }

    @Override
    public String url() {
        return "duckdb:" + file;
    }

    @Override
    public Connection connect(String dataset) throws SQLException {
        Connection connection = EmbeddedDuckDb.open(file);
        try (Statement statement = connection.createStatement()) {
            if (statement
                    .executeQuery("FROM duckdb_schemas() WHERE schema_name = '" + dataset + "'")
                    .next()) {
                statement.execute("USE \"" + connection.getCatalog() + "\".\"" + dataset + "\"");
            }
        }
        return connection;
    }

    @Override
    public String epochMicros(String timestamp) {
        return "epoch_us(" + timestamp + ")";
    }

    @Override
    public Transaction begin(String dataset, Runnable beforeStep) {
        SqlEngine engine = DuckDb.file(file).engine(dataset);
        return SqlTransaction.begin(
                Faults.before(SqlEngine.class, engine, beforeStep, "prepare", "execute", "insert", "commit"));
    }
}
