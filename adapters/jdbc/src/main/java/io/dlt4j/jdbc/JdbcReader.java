package io.dlt4j.jdbc;

import io.dlt4j.internal.batch.Arena;
import io.dlt4j.internal.batch.VectorBuilder;
import io.dlt4j.internal.batch.Vectors;
import io.dlt4j.schema.DataType;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.ToLongFunction;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * A JDBC result as Arrow batches, one in memory at a time. The driver must be set up to stream, too. No value passes
 * through the JVM's time zone, and one that its type cannot hold exactly is an error. An infinite date or timestamp is
 * the greatest value of its Arrow type, or that negated, as in DuckDB. For one thread.
 *
 * <p>Closing it closes the result and its statement. An {@code IOException} has the {@code SQLException} as its cause.
 */
public final class JdbcReader extends ArrowReader {
    private static final int FIRST_CAPACITY = 1_024;

    private final Statement statement;
    private final ResultSet result;
    private final List<JdbcColumn> columns;
    private final List<Copier> copiers = new ArrayList<>();
    private final int batchRows;
    private boolean ended;

    /** Copies one column's value from the result's current row, unless it is NULL. */
    @FunctionalInterface
    private interface Copier {
        void copy(VectorBuilder values, int row) throws SQLException;
    }

    /** @param batchRows the rows of each batch but the last */
    public JdbcReader(ResultSet result, List<JdbcColumn> columns, int batchRows, BufferAllocator allocator)
            throws SQLException {
        super(allocator);
        this.statement = result.getStatement();
        this.result = result;
        this.columns = List.copyOf(columns);
        this.batchRows = batchRows;
        for (JdbcColumn column : columns) {
            copiers.add(copier(copiers.size() + 1, column.type()));
        }
    }

    @Override
    public boolean loadNextBatch() throws IOException {
        prepareLoadNextBatch();
        List<VectorBuilder> values = columns.stream()
                .map(column -> new VectorBuilder(column.type(), Math.min(batchRows, FIRST_CAPACITY)))
                .toList();
        int rows = fill(values);
        if (rows == 0) {
            return false;
        }
        try (Arena arena = new Arena(allocator)) {
            loadRecordBatch(Vectors.batch(
                    rows,
                    values.stream().map(column -> column.build(rows, arena)).toList()));
        }
        return true;
    }

    @Override
    public long bytesRead() {
        return 0;
    }

    @Override
    protected Schema readSchema() {
        return new Schema(columns.stream()
                .map(column -> column.type().arrowField(column.name()))
                .toList());
    }

    @Override
    protected void closeReadSource() throws IOException {
        try (statement) {
            result.close();
        } catch (SQLException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    private int fill(List<VectorBuilder> values) throws IOException {
        int rows = 0;
        try {
            while (rows < batchRows && !ended) {
                ended = !result.next();
                if (!ended) {
                    copyRow(values, rows++);
                }
            }
            return rows;
        } catch (SQLException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    private void copyRow(List<VectorBuilder> values, int row) throws SQLException {
        for (int column = 0; column < values.size(); column++) {
            try {
                copiers.get(column).copy(values.get(column), row);
            } catch (SQLException | ArithmeticException | DateTimeException e) {
                JdbcColumn failed = columns.get(column);
                throw new SQLException(
                        "A value of the column \"" + failed.name() + "\" is no " + failed.type()
                                + ". Cast the column to text in the query.",
                        e);
            }
        }
    }

    private Copier copier(int column, DataType type) throws SQLException {
        boolean array = result.getMetaData().getColumnType(column) == Types.ARRAY;
        return switch (type.kind()) {
            case BIGINT ->
                (values, row) -> {
                    long value = result.getLong(column);
                    if (!result.wasNull()) {
                        values.setLong(row, fitted(value, type));
                    }
                };
            case DOUBLE ->
                (values, row) -> {
                    double value = type.equals(DataType.FLOAT) ? result.getFloat(column) : result.getDouble(column);
                    if (!result.wasNull()) {
                        values.setDouble(row, value);
                    }
                };
            case BOOL ->
                (values, row) -> {
                    boolean value = result.getBoolean(column);
                    if (!result.wasNull()) {
                        values.setBoolean(row, value);
                    }
                };
            case TEXT, JSON ->
                array
                        ? objects(() -> result.getArray(column), JsonArrays::json)
                        : objects(() -> result.getString(column), text -> text);
            case BINARY -> objects(() -> result.getBytes(column), bytes -> bytes);
            case DECIMAL -> objects(() -> result.getBigDecimal(column), number -> fitted(number, type));
            case DATE -> counts(column, LocalDate.class, JdbcReader::days);
            case TIME -> counts(column, LocalTime.class, JdbcReader::micros);
            case TIMESTAMP ->
                type.zoned()
                        ? counts(column, OffsetDateTime.class, time -> micros(time.toLocalDateTime(), time.getOffset()))
                        : counts(column, LocalDateTime.class, time -> micros(time, ZoneOffset.UTC));
        };
    }

    @FunctionalInterface
    private interface Getter<T> {
        @Nullable
        T get() throws SQLException;
    }

    @FunctionalInterface
    private interface Converter<T> {
        Object convert(T value) throws SQLException;
    }

    private static <T> Copier objects(Getter<T> getter, Converter<T> converter) {
        return (values, row) -> {
            T value = getter.get();
            if (value != null) {
                values.set(row, converter.convert(value));
            }
        };
    }

    private <T> Copier counts(int column, Class<T> type, ToLongFunction<T> count) {
        return (values, row) -> {
            T value = result.getObject(column, type);
            if (value != null) {
                values.setLong(row, count.applyAsLong(value));
            }
        };
    }

    private static long fitted(long value, DataType type) {
        int spare = Long.SIZE - type.precision();
        if ((value << spare) >> spare != value) {
            throw new ArithmeticException("It has too many bits.");
        }
        return value;
    }

    private static BigDecimal fitted(BigDecimal number, DataType type) {
        BigDecimal scaled = number.setScale(type.scale(), RoundingMode.UNNECESSARY);
        if (scaled.precision() > type.precision()) {
            throw new ArithmeticException("It has too many digits.");
        }
        return scaled;
    }

    private static long days(LocalDate date) {
        return isInfinite(date)
                ? (long) Integer.signum(date.getYear()) * Integer.MAX_VALUE
                : Math.toIntExact(date.toEpochDay());
    }

    /** Drivers give 24:00 as the last nanosecond of the day. */
    private static long micros(LocalTime time) {
        return time.equals(LocalTime.MAX) ? TimeUnit.DAYS.toMicros(1) : time.toNanoOfDay() / 1_000;
    }

    private static long micros(LocalDateTime time, ZoneOffset offset) {
        if (isInfinite(time.toLocalDate())) {
            return Integer.signum(time.getYear()) * Long.MAX_VALUE;
        }
        return Math.addExact(
                Math.multiplyExact(time.toEpochSecond(offset), 1_000_000L), time.get(ChronoField.MICRO_OF_SECOND));
    }

    private static boolean isInfinite(LocalDate date) {
        return date.equals(LocalDate.MAX) || date.equals(LocalDate.MIN);
    }
}
