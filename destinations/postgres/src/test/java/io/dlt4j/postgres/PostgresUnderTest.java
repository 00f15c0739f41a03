package io.dlt4j.postgres;

import io.dlt4j.destination.Transaction;
import io.dlt4j.destination.sql.SqlEngine;
import io.dlt4j.destination.sql.SqlTransaction;
import io.dlt4j.testkit.Engine;
import io.dlt4j.testkit.Faults;
import io.dlt4j.testkit.PostgresServer;
import java.sql.Connection;
import java.sql.SQLException;

/** A database of the tests' own server. */
public record PostgresUnderTest(PostgresServer.Database database) implements Engine {
    @Override
    public String name() {
        return "postgresql";
    }

    @Override
    public String url() {
        return database.url();
    }

    @Override
    public Connection connect(String dataset) throws SQLException {
        Connection connection = database.connect();
        connection.setSchema(dataset);
        return connection;
    }

    @Override
    public Transaction begin(String dataset, Runnable beforeStep) {
        SqlEngine engine = Postgres.url(url()).engine(dataset);
        return SqlTransaction.begin(
                Faults.before(SqlEngine.class, engine, beforeStep, "prepare", "execute", "insert", "commit"));
    }
}
