package io.dlt4j.sql;

import io.dlt4j.DltException;
import io.dlt4j.schema.DataType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;

/**
 * Splits rows into ranges of equal width in one column. The first and the last are open, and the first has the NULLs, so
 * the ranges cover every row once whatever the least and the greatest value turn out to be.
 */
record KeyRanges(Session session, Sql from, SourceColumn column) {
    /** A narrower range is not worth a connection. */
    private static final long LEAST_WIDTH = 100_000;

    /** The conditions of the ranges, or none if there is nothing to split. */
    List<Sql> split(int count) throws SQLException {
        return split(count, 1);
    }

    List<Sql> splitIfLarge(int most) throws SQLException {
        return split(most, LEAST_WIDTH);
    }

    private List<Sql> split(int most, long leastWidth) throws SQLException {
        boolean temporal =
                column.type().kind() == DataType.Kind.DATE || column.type().kind() == DataType.Kind.TIMESTAMP;
        if (temporal ? session.dialect().looselyTyped() : !column.type().isNumber()) {
            throw new DltException(
                    DltException.Kind.INVALID_CONFIGURATION,
                    "Cannot split the column \"" + column.name() + "\" into ranges.",
                    "Choose one of numbers or, other than in SQLite, of dates or timestamps.");
        }
        Optional<BigInteger> least = extreme("MIN", temporal);
        Optional<BigInteger> greatest = extreme("MAX", temporal);
        if (least.isEmpty() || greatest.isEmpty()) {
            return List.of();
        }
        BigInteger width = greatest.get().subtract(least.get());
        BigInteger count = width.divide(BigInteger.valueOf(leastWidth)).min(BigInteger.valueOf(most));
        return between(LongStream.range(1, count.longValue())
                .mapToObj(index -> bound(least.get()
                        .add(width.multiply(BigInteger.valueOf(index)).divide(count))))
                .map(session.dialect()::bindable)
                .distinct()
                .toList());
    }

    private List<Sql> between(List<Object> bounds) {
        if (bounds.isEmpty()) {
            return List.of();
        }
        String key = column.reference();
        List<Sql> ranges =
                new ArrayList<>(List.of(Sql.of(key + " < ?", bounds.get(0)).orNull(key)));
        for (int index = 1; index < bounds.size(); index++) {
            ranges.add(Sql.of(key + " >= ? AND " + key + " < ?", bounds.get(index - 1), bounds.get(index)));
        }
        ranges.add(Sql.of(key + " >= ?", bounds.get(bounds.size() - 1)));
        return ranges;
    }

    /** A whole number or a second. Empty if there is no row, or the value is one such as NaN or infinity. */
    private Optional<BigInteger> extreme(String function, boolean temporal) throws SQLException {
        Optional<String> text =
                Optional.ofNullable(session.texts(Sql.of("SELECT " + function + "(" + column.reference() + ")")
                                .then(from))
                        .get(0));
        if (!temporal) {
            return text.filter(CursorCondition.NUMBER.asMatchPredicate())
                    .map(number -> new BigDecimal(number).toBigInteger());
        }
        return text.flatMap(CursorCondition::instant).map(time -> BigInteger.valueOf(time.getEpochSecond()));
    }

    private Object bound(BigInteger position) {
        return column.type().isNumber()
                ? CursorCondition.number(new BigDecimal(position))
                : CursorCondition.time(Instant.ofEpochSecond(position.longValue()), column.type());
    }
}
