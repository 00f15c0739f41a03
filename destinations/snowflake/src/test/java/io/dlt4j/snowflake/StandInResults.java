package io.dlt4j.snowflake;

import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/** DuckDB's results in the JSON form of Snowflake's. */
final class StandInResults {
    private static final Map<String, String> TYPES = Map.of(
            "VARCHAR",
            "text",
            "DOUBLE",
            "real",
            "BOOLEAN",
            "boolean",
            "DATE",
            "date",
            "TIME",
            "time",
            "TIMESTAMP",
            "timestamp_ntz",
            "TIMESTAMP WITH TIME ZONE",
            "timestamp_tz",
            "BLOB",
            "binary",
            "JSON",
            "variant",
            "\"NULL\"",
            "text");

    private StandInResults() {}

    static Map<String, Object> done() {
        return result(
                0x6000, List.of(column("status", "text", 0, 0)), List.of(List.of("Statement executed successfully.")));
    }

    static Map<String, Object> count(long rows) {
        return result(
                0x3100,
                List.of(column("number of rows inserted", "fixed", 19, 0)),
                List.of(List.of(Long.toString(rows))));
    }

    static Map<String, Object> copied(long rows) {
        return result(
                0x3600,
                List.of(
                        column("file", "text", 0, 0),
                        column("status", "text", 0, 0),
                        column("rows_parsed", "fixed", 19, 0),
                        column("rows_loaded", "fixed", 19, 0)),
                List.of(List.of("files", "LOADED", Long.toString(rows), Long.toString(rows))));
    }

    static Map<String, Object> selected(List<Map<String, Object>> columns, List<List<String>> rows) {
        return result(0x1000, columns, rows);
    }

    static Map<String, Object> selectedInArrow(List<Map<String, Object>> columns, List<List<String>> rows) {
        Map<String, Object> result = new HashMap<>(selected(columns, List.of()));
        result.putAll(Map.of(
                "queryResultFormat",
                "arrow",
                "rowsetBase64",
                rows.isEmpty() ? "" : StandInArrow.encode(columns, rows)));
        return result;
    }

    /** A result of {@code SHOW}, which is all text. */
    static Map<String, Object> shown(List<String> names, List<List<String>> rows) {
        return result(
                0x4400, names.stream().map(name -> column(name, "text", 0, 0)).toList(), rows);
    }

    static List<Map<String, Object>> columns(ResultSetMetaData described) throws SQLException {
        List<Map<String, Object>> columns = new ArrayList<>();
        for (int index = 1; index <= described.getColumnCount(); index++) {
            String name = Translation.decode(described.getColumnLabel(index));
            String type = described.getColumnTypeName(index);
            if (TYPES.containsKey(type)) {
                columns.add(column(name, TYPES.get(type), 0, type.startsWith("TIME") ? 9 : 0));
            } else if (type.startsWith("DECIMAL")) {
                columns.add(column(name, "fixed", described.getPrecision(index), described.getScale(index)));
            } else if (type.contains("INT")) {
                columns.add(column(name, "fixed", type.contains("HUGE") ? 38 : 19, 0));
            } else {
                throw Refusal.syntax("result of the type " + type);
            }
        }
        return columns;
    }

    /** A query for the same rows, if they have dates or times, which DuckDB's driver shifts when the clocks change. */
    static Optional<String> withTimesAsNumbers(String query, List<Map<String, Object>> columns) {
        String values = IntStream.range(0, columns.size())
                .mapToObj(index -> columns.get(index).get("type").toString().matches("date|time.*")
                        ? "epoch_us(#" + (index + 1) + ")"
                        : "#" + (index + 1))
                .collect(joining(", "));
        return Optional.of("SELECT " + values + " FROM (" + query + ")").filter(wrapped -> values.contains("epoch_us"));
    }

    static List<List<String>> rows(ResultSet result, List<Map<String, Object>> columns) throws SQLException {
        List<List<String>> rows = new ArrayList<>();
        while (result.next()) {
            List<String> row = new ArrayList<>();
            for (int index = 1; index <= columns.size(); index++) {
                row.add(
                        result.getObject(index) == null
                                ? null
                                : value(
                                        result,
                                        index,
                                        columns.get(index - 1).get("type").toString()));
            }
            rows.add(row);
        }
        return rows;
    }

    private static String value(ResultSet row, int column, String type) throws SQLException {
        return switch (type) {
            case "fixed" -> row.getBigDecimal(column).toPlainString();
            case "real" -> row.getString(column).replace("Infinity", "inf");
            case "boolean" -> row.getBoolean(column) ? "1" : "0";
            case "binary" -> HexFormat.of().withUpperCase().formatHex(row.getBytes(column));
            case "date" -> Long.toString(TimeUnit.MICROSECONDS.toDays(row.getLong(column)));
            case "time", "timestamp_ntz" -> seconds(row.getLong(column));
            case "timestamp_tz" -> seconds(row.getLong(column)) + " 1440";
            default -> row.getString(column);
        };
    }

    private static String seconds(long micros) {
        return BigDecimal.valueOf(micros, 6).setScale(9).toPlainString();
    }

    private static Map<String, Object> column(String name, String type, int precision, int scale) {
        return Map.of(
                "name",
                name,
                "type",
                type,
                "nullable",
                true,
                "precision",
                precision,
                "scale",
                scale,
                "length",
                1 << 24);
    }

    private static Map<String, Object> result(
            int statementType, List<Map<String, Object>> columns, List<List<String>> rows) {
        return Map.of(
                "statementTypeId",
                statementType,
                "queryResultFormat",
                "json",
                "version",
                1,
                "rowtype",
                columns,
                "rowset",
                rows,
                "total",
                rows.size());
    }
}
