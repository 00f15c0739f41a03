package io.dlt4j.clickhouse;

import io.dlt4j.schema.DataType;
import io.dlt4j.schema.DataType.Kind;

/**
 * Casts that give what other engines give. The server's own truncate, wrap around, take the nearest date that there is,
 * or give NULL for text that they cannot read. Each method takes and returns a pattern or SQL.
 */
final class ClickHouseCasts {
    static final long MICROS_A_DAY = 86_400_000_000L;

    private ClickHouseCasts() {}

    static String cast(String value, DataType from, DataType to) {
        if (from.kind() == Kind.TEXT) {
            return fromText(value, to);
        }
        return switch (to.kind()) {
            case TEXT -> toText(value, from);
            case BIGINT ->
                from.kind() == Kind.DECIMAL
                        ? integer("toInt256(round(" + wide(value, from.scale()) + "))", to)
                        : integer(value, to);
            case DECIMAL ->
                decimal(
                        from.kind() == Kind.DOUBLE
                                ? parsed("toString(" + value + ")", "Decimal(76, 38)", "0")
                                : wide(value, from.scale()),
                        to);
            case DATE -> date(value);
            case TIME -> time("toUnixTimestamp64Micro(" + value + ")");
            default -> plain(value, to);
        };
    }

    /** Where the type holds every value. */
    static String plain(String value, DataType type) {
        return "CAST(" + value + " AS " + ClickHouseTypes.nullable(type) + ")";
    }

    /** Fails on a value that does not fit. */
    static String integer(String value, DataType type) {
        return "accurateCast(" + value + ", '" + ClickHouseTypes.nullable(type) + "')";
    }

    /** A decimal with room for the sum or product of any two others. */
    static String wide(String value, int scale) {
        return "CAST(" + value + " AS Nullable(Decimal(76, " + scale + ")))";
    }

    static String date(String value) {
        String year = "toYear(" + value + ")";
        return plain(
                unless(
                        year + " NOT BETWEEN " + ClickHouseTypes.FIRST_DAY.getYear() + " AND "
                                + ClickHouseTypes.LAST_DAY.getYear(),
                        "A date is outside the years 1900 to 2299",
                        value),
                DataType.DATE);
    }

    /** The time of day that is so many microseconds after a midnight. */
    static String time(String micros) {
        return plain("CAST(" + within(micros, MICROS_A_DAY) + " AS Nullable(Decimal(18, 6))) / 1000000", DataType.TIME);
    }

    /** The microseconds since a period last began. With an unsigned period, those before 1970 would be wrong. */
    static String within(String micros, long period) {
        return "toInt64(positiveModulo(" + micros + ", toInt64(" + period + ")))";
    }

    /** Since 1970 or, for a time of day, since midnight. */
    static String micros(String value, DataType type) {
        return switch (type.kind()) {
            case TIME -> "toInt64(CAST(" + value + " AS Nullable(Decimal(18, 6))) * 1000000)";
            case DATE -> "toUnixTimestamp64Micro(" + plain(value, DataType.TIMESTAMP) + ")";
            default -> "toUnixTimestamp64Micro(" + value + ")";
        };
    }

    /** The value, but the query fails where the condition holds. */
    static String unless(String condition, String problem, String value) {
        return "if(throwIf(ifNull(" + condition + ", 0), " + Syntax.text(problem) + "), NULL, " + value + ")";
    }

    /** The server holds a decimal to the bits of its type, and not to its digits. */
    private static String decimal(String wide, DataType type) {
        String rounded = "round(" + wide + ", " + type.scale() + ")";
        return plain(
                unless(
                        "abs(" + rounded + ") >= toDecimal256('1e" + (type.precision() - type.scale()) + "', 0)",
                        "A number does not fit " + type,
                        rounded),
                type);
    }

    private static String fromText(String text, DataType type) {
        return switch (type.kind()) {
            case TEXT, BINARY -> text;
            case JSON -> unless("NOT isValidJSON(" + text + ")", "Text is not JSON", text);
            case BIGINT -> integer("toInt256(round(" + parsed(text, "Decimal(76, 38)", "0") + "))", type);
            case DECIMAL -> decimal(parsed(text, "Decimal(76, 38)", "0"), type);
            case DOUBLE, BOOL -> parsed(text, ClickHouseTypes.name(type), "0");
            case DATE -> date(parsed(text, ClickHouseTypes.name(DataType.LOCAL_TIMESTAMP), "2000-01-01"));
            case TIMESTAMP -> parsed(text, ClickHouseTypes.name(type), "2000-01-01");
            case TIME -> parsed(text, ClickHouseTypes.name(type), "00:00:00");
        };
    }

    /** Only a cast of what cannot be NULL fails on bad text, so something harmless stands in for NULL. */
    private static String parsed(String text, String type, String harmless) {
        return "if(isNull(" + text + "), NULL, CAST(ifNull(replaceRegexpOne(trimBoth(" + text + "), '^$', '(empty)'), '"
                + harmless + "') AS " + type + "))";
    }

    private static String toText(String value, DataType type) {
        String trimmed = "replaceRegexpOne(toString(" + value + "), '\\\\.?0+$', '')";
        return switch (type.kind()) {
            case DECIMAL -> "toDecimalString(" + value + ", " + type.scale() + ")";
            case BOOL -> "toString(" + plain(value, type) + ")";
            case TIME -> trimmed;
            case TIMESTAMP -> type.zoned() ? "concat(" + trimmed + ", '+00')" : trimmed;
            case BINARY -> unless("NOT isValidUTF8(" + value + ")", "Bytes are not UTF-8", value);
            default -> "toString(" + value + ")";
        };
    }
}
