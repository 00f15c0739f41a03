package io.dlt4j.clickhouse;

import io.dlt4j.expression.Column;
import io.dlt4j.schema.DataType;
import java.util.List;
import java.util.StringJoiner;

/** The server picks its own types for what it computes, so a query is wrapped in casts to those that are asked for. */
final class Delivery {
    private Delivery() {}

    static String of(String query, List<Column> columns) {
        StringJoiner values = new StringJoiner(", ");
        StringJoiner names = new StringJoiner(", ");
        for (int index = 0; index < columns.size(); index++) {
            String name = "_dlt_c" + index;
            names.add(name);
            values.add(delivered(name, columns.get(index)) + " AS _dlt_r" + index);
        }
        return "SELECT " + values + " FROM (\n" + query + "\n) AS _dlt_result (" + names + ")";
    }

    private static String delivered(String name, Column column) {
        DataType type = column.type();
        String text = ClickHouseCasts.plain(name, DataType.TEXT);
        return switch (type.kind()) {
            case TEXT ->
                ClickHouseCasts.unless(
                        "NOT isValidUTF8(" + text + ")",
                        "The column " + column.name() + " has bytes that are not UTF-8. Select its hex()",
                        text);
            case JSON ->
                "if(match(toTypeName(" + name + "), '^((LowCardinality|Nullable).)*(String|Nothing)'), " + text
                        + ", nullIf(toJSONString(" + name + "), 'null'))";
            case DATE -> ClickHouseCasts.date(name);
            case TIME ->
                ClickHouseCasts.unless(
                        ClickHouseCasts.micros(name, type) + " NOT BETWEEN 0 AND " + (ClickHouseCasts.MICROS_A_DAY - 1),
                        "The column " + column.name() + " has a time outside a day. Select its toString()",
                        ClickHouseCasts.plain(name, type));
            case DECIMAL -> ClickHouseCasts.plain(name, DataType.decimal(DataType.MAX_DECIMAL_DIGITS, type.scale()));
            default -> ClickHouseCasts.plain(name, type);
        };
    }
}
