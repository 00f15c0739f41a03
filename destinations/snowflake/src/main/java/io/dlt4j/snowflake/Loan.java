package io.dlt4j.snowflake;

import static java.util.stream.Collectors.joining;

import io.dlt4j.destination.sql.SqlSession;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * A pool's connection, with our settings until it is closed. It goes back as it came, or else its session is ended: the
 * next borrower's DDL would commit whatever was left open.
 */
final class Loan implements InvocationHandler {
    private final Connection connection;
    private final boolean autoCommit;
    private final @Nullable String database;
    private final @Nullable String schema;

    /** What the application has set for the session, of the parameters that we set. */
    private final Map<String, String> own = new TreeMap<>();

    private final AtomicBoolean returned = new AtomicBoolean();

    private Loan(Connection connection) throws SQLException {
        this.connection = connection;
        this.autoCommit = connection.getAutoCommit();
        this.database = connection.getCatalog();
        this.schema = connection.getSchema();
        try (Statement statement = connection.createStatement();
                ResultSet parameters = statement.executeQuery("SHOW PARAMETERS IN SESSION")) {
            while (parameters.next()) {
                if ("SESSION".equals(parameters.getString("level"))) {
                    own.put(parameters.getString("key"), parameters.getString("value"));
                }
            }
        }
        own.keySet().retainAll(SnowflakeDriver.SESSION.keySet());
    }

    /** Takes the connection over, also if this fails. */
    static Connection of(Connection connection) throws SQLException {
        try {
            Loan loan = new Loan(connection);
            connection.setAutoCommit(true);
            loan.execute(set(SnowflakeDriver.SESSION));
            return (Connection)
                    Proxy.newProxyInstance(Loan.class.getClassLoader(), new Class<?>[] {Connection.class}, loan);
        } catch (SQLException e) {
            end(connection, e);
            new SqlSession(connection).close();
            throw e;
        }
    }

    /** Ends a session that a failure has left in doubt, so that no pool hands it out again. */
    static void end(Connection connection, Exception failure) {
        try {
            connection.abort(Runnable::run);
        } catch (SQLException e) {
            failure.addSuppressed(e);
        }
    }

    @Override
    public @Nullable Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
        if (method.getName().equals("close")) {
            if (!returned.getAndSet(true)) {
                giveBack();
            }
            return null;
        }
        try {
            return method.invoke(connection, arguments);
        } catch (InvocationTargetException e) {
            throw Objects.requireNonNull(e.getCause());
        }
    }

    private void giveBack() throws SQLException {
        boolean interrupted = Thread.interrupted();
        try (connection) {
            try {
                restore();
            } catch (SQLException e) {
                end(connection, e);
                throw e;
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private void restore() throws SQLException {
        execute("ROLLBACK");
        execute("ALTER SESSION UNSET " + String.join(", ", SnowflakeDriver.SESSION.keySet()));
        if (!own.isEmpty()) {
            execute(set(own));
        }
        connection.setAutoCommit(autoCommit);
        if (database != null
                && !(database.equals(connection.getCatalog()) && Objects.equals(schema, connection.getSchema()))) {
            execute(
                    schema == null
                            ? "USE DATABASE " + exact(database)
                            : "USE SCHEMA " + exact(database) + "." + exact(schema));
        }
    }

    private void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    private static String exact(String name) {
        return Identifiers.quote(Identifiers.flip(name));
    }

    /** Parameters are typed, and none of ours has text that looks like a number or a truth value. */
    private static String set(Map<String, String> parameters) {
        return parameters.entrySet().stream()
                .map(each -> each.getKey() + " = "
                        + (each.getValue().matches("(?i)true|false|\\d+")
                                ? each.getValue()
                                : Identifiers.text(each.getValue())))
                .collect(joining(", ", "ALTER SESSION SET ", ""));
    }
}
