package io.dlt4j.testkit;

import io.dlt4j.destination.Destination;
import io.dlt4j.destination.Transaction;
import io.dlt4j.schema.DataType;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalTime;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/**
 * A real engine under test: the destination that loads into it, and its own SQL to see what was stored. The defaults
 * suit an engine with standard SQL and transactions.
 */
public interface Engine {
    /** As the {@code only_on} and {@code not_on} of conformance cases spell it. */
    String name();

    /** What {@link Destination#of} takes, in this JVM and in another. */
    String url();

    /** A new connection of the engine's own driver, on which a plain name is a table of the dataset, if that exists. */
    Connection connect(String dataset) throws SQLException;

    default Destination destination() {
        return Destination.of(url(), Path.of(""));
    }

    /**
     * Begins a transaction whose commit calls {@code beforeStep} ahead of each thing that it asks of the engine. By
     * default the only steps are the reading of each table's rows; {@link Faults#before} helps to show finer ones.
     */
    default Transaction begin(String dataset, Runnable beforeStep) {
        return Faults.beforeEachTable(destination().begin(dataset), beforeStep);
    }

    /** Each table of the dataset, with the engine's name for the type of each column. */
    default Map<String, Map<String, String>> columns(Connection connection, String dataset) throws SQLException {
        Map<String, Map<String, String>> tables = new TreeMap<>();
        try (PreparedStatement query = connection.prepareStatement(
                "SELECT table_name, column_name, data_type FROM information_schema.columns WHERE table_schema = ?")) {
            query.setString(1, dataset);
            try (ResultSet rows = query.executeQuery()) {
                while (rows.next()) {
                    tables.computeIfAbsent(rows.getString(1), table -> new TreeMap<>())
                            .put(rows.getString(2), rows.getString(3));
                }
            }
        }
        return tables;
    }

    /** The kind of a type that {@link #columns} names. */
    default DataType.Kind kind(String type) {
        return switch (type.toLowerCase(Locale.ROOT).replaceFirst("[ (].*", "")) {
            case "varchar", "character", "text" -> DataType.Kind.TEXT;
            case "tinyint", "smallint", "integer", "bigint" -> DataType.Kind.BIGINT;
            case "real", "float", "double" -> DataType.Kind.DOUBLE;
            case "decimal", "numeric" -> DataType.Kind.DECIMAL;
            case "boolean" -> DataType.Kind.BOOL;
            case "timestamp" -> DataType.Kind.TIMESTAMP;
            case "date" -> DataType.Kind.DATE;
            case "time" -> DataType.Kind.TIME;
            case "blob", "bytea" -> DataType.Kind.BINARY;
            case "json", "jsonb" -> DataType.Kind.JSON;
            default -> throw new IllegalArgumentException("No kind is known for the type " + type + ".");
        };
    }

    /** A table's or column's name in SQL. */
    default String quote(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    /** SQL for the microseconds from 1970 to a timestamp or a date. */
    default String epochMicros(String timestamp) {
        return "CAST(extract(epoch FROM " + timestamp + ") * 1000000 AS bigint)";
    }

    /** One of the kit's statements, which are in standard SQL, as the engine takes it. */
    default String spelled(String sql) {
        return sql;
    }

    /** Whether the engine's own readers see all tables change at once. If not, only those of the dataset API must. */
    default boolean showsTablesTogether() {
        return true;
    }

    /** A time of day that is not NULL. */
    default LocalTime time(ResultSet row, int column) throws SQLException {
        return row.getObject(column, LocalTime.class);
    }

    /** Whether a failed load also takes back the tables and columns that it made. */
    default boolean rollsBackDefinitions() {
        return true;
    }

    /** Changes the dataset as its owner would by hand, to the effect of one of the kit's statements. */
    default void execute(String dataset, String sql) throws SQLException {
        try (Connection connection = connect(dataset);
                Statement statement = connection.createStatement()) {
            statement.execute(spelled(sql));
        }
    }

    /** Whether a table's columns can be changed by hand. If not, the dataset API must refuse {@code ALTER TABLE}. */
    default boolean altersTables() {
        return true;
    }
}
