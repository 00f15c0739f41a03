package io.dlt4j.jdbc;

import static java.util.Objects.requireNonNull;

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
import java.time.temporal.Temporal;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.ToLongFunction;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * A JDBC result as Arrow batches, one in memory at a time. The driver must be set up to stream, too. No value passes
 * through the JVM's time zone, and one that its type cannot hold exactly is an error, unless its {@link Fetch} allows it. An infinite date or timestamp is
 * the greatest value of its Arrow type, or that negated, as in DuckDB. For one thread.
 *
 * <p>Closing it closes the result and its statement. An {@code IOException} has the {@code SQLException} as its cause.
 */
public final class JdbcReader extends ArrowReader {
    /** The SQLSTATE of the failure for a value that its column's type cannot hold. */
    public static final String UNFIT_VALUE = "22000";

    private static final int BATCH_ROWS = 16_384;
    private static final int BATCH_CELLS = 1 << 20;
    private static final int BATCH_BYTES = 8 << 20;
    private static final int FETCH_BYTES = 2 << 20;
    private static final int FETCH_GROWTH = 4;

    /** What a driver holds for each value of a fetched row, besides its bytes. */
    private static final int CELL_BYTES = 32;

    private final Statement statement;
    private final ResultSet result;
    private final List<JdbcColumn> columns;
    private final Transfer[] transfers;
    private final VectorBuilder[][] values;

    /** The same, side by side. */
    private final VectorBuilder[] all;

    private final int batchRows;
    private final boolean bounded;
    private boolean ended;
    private long widestRow = 1;
    private int fetchSize = 1;
    private int untilResize = 1;

    /** Copies one column's value from the result's current row to one of the column's vectors. */
    @FunctionalInterface
    private interface Transfer {
        void copy(VectorBuilder[] vectors, int row) throws SQLException;
    }

    /** Copies one column's value from the result's current row, unless it is NULL. */
    @FunctionalInterface
    private interface Copier {
        void copy(VectorBuilder values, int row) throws SQLException;
    }

    /** @param batchRows the rows of each batch but the last */
    public JdbcReader(ResultSet result, List<JdbcColumn> columns, int batchRows, BufferAllocator allocator)
            throws SQLException {
        this(result, columns, batchRows, false, allocator);
    }

    /**
     * A reader that bounds bytes too: batches end early, and the driver's fetch size follows the widest row so far. Give
     * the statement a small fetch size to start with.
     */
    public static JdbcReader bounded(ResultSet result, List<JdbcColumn> columns, BufferAllocator allocator)
            throws SQLException {
        return new JdbcReader(
                result, columns, Math.min(BATCH_ROWS, BATCH_CELLS / Math.max(1, columns.size())), true, allocator);
    }

    private JdbcReader(
            ResultSet result, List<JdbcColumn> columns, int batchRows, boolean bounded, BufferAllocator allocator)
            throws SQLException {
        super(allocator);
        this.bounded = bounded;
        this.statement = result.getStatement();
        this.result = result;
        this.columns = List.copyOf(columns);
        this.batchRows = batchRows;
        this.values = columns.stream()
                .map(column -> LooseValues.storage(column).stream()
                        .map(VectorBuilder::new)
                        .toArray(VectorBuilder[]::new))
                .toArray(VectorBuilder[][]::new);
        this.all = Arrays.stream(values).flatMap(Arrays::stream).toArray(VectorBuilder[]::new);
        this.transfers = new Transfer[columns.size()];
        for (int column = 0; column < transfers.length; column++) {
            transfers[column] = transfer(column + 1, columns.get(column));
        }
    }

    @Override
    public boolean loadNextBatch() throws IOException {
        prepareLoadNextBatch();
        Arrays.stream(all).forEach(VectorBuilder::clear);
        int rows = fill();
        if (rows == 0) {
            return false;
        }
        try (Arena arena = new Arena(allocator)) {
            loadRecordBatch(Vectors.batch(
                    rows,
                    Arrays.stream(all).map(vector -> vector.build(rows, arena)).toList()));
        }
        return true;
    }

    @Override
    public long bytesRead() {
        return 0;
    }

    @Override
    protected Schema readSchema() {
        return new Schema(columns.stream().flatMap(LooseValues::fields).toList());
    }

    @Override
    protected void closeReadSource() throws IOException {
        try (statement) {
            result.close();
        } catch (SQLException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    private int fill() throws IOException {
        int rows = 0;
        long bytes = 0;
        try {
            while (rows < batchRows && !ended && !(bounded && bytes > BATCH_BYTES)) {
                ended = !result.next();
                if (!ended) {
                    long before = bytes;
                    bytes = copyRow(rows++);
                    if (bounded) {
                        resizeFetch(bytes - before + (long) CELL_BYTES * values.length);
                    }
                }
            }
            return rows;
        } catch (SQLException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    private void resizeFetch(long rowBytes) throws SQLException {
        widestRow = Math.max(widestRow, rowBytes);
        if (--untilResize == 0 || fetchSize * widestRow > 2L * FETCH_BYTES) {
            fetchSize = (int) Math.max(1, Math.min(FETCH_BYTES / widestRow, (long) FETCH_GROWTH * fetchSize));
            untilResize = fetchSize;
            result.setFetchSize(fetchSize);
        }
    }

    /** Returns the bytes of text and binary values that the batch now holds. */
    private long copyRow(int row) throws SQLException {
        for (int column = 0; column < values.length; column++) {
            try {
                transfers[column].copy(values[column], row);
            } catch (SQLException | ArithmeticException | DateTimeException e) {
                JdbcColumn failed = columns.get(column);
                throw new SQLException(
                        "A value of the column \"" + failed.name() + "\" is no " + failed.type()
                                + ". Cast the column to text in the query.",
                        UNFIT_VALUE,
                        e);
            }
        }
        long bytes = 0;
        for (VectorBuilder vector : all) {
            bytes += vector.dataLength();
        }
        return bytes;
    }

    private Transfer transfer(int index, JdbcColumn column) throws SQLException {
        LooseValues loose = new LooseValues(column);
        Copier typed = copier(index, column.type());
        return switch (column.fetch()) {
            case STRICT, ISO -> (vectors, row) -> typed.copy(vectors[0], row);
            case UTF8 ->
                (vectors, row) -> {
                    byte[] text = result.getBytes(index);
                    if (text != null) {
                        vectors[0].setBytes(row, text, 0, text.length);
                    }
                };
            case TYPED ->
                (vectors, row) -> {
                    try {
                        typed.copy(vectors[0], row);
                    } catch (SQLException | ArithmeticException | DateTimeException | NumberFormatException misfit) {
                        vectors[1].set(row, requireNonNull(result.getString(index)));
                    }
                };
            case PARSED, DIGITS -> (vectors, row) -> loose.set(vectors, row, result.getString(index));
            case LOOSE, UNTYPED -> (vectors, row) -> loose.set(vectors, row, result.getObject(index));
        };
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
        Fetch fetch = columns.get(column - 1).fetch();
        boolean finite = fetch == Fetch.TYPED;
        long infinity = type == LocalDate.class ? Integer.MAX_VALUE : Long.MAX_VALUE;
        return (values, row) -> {
            T value = fetch == Fetch.ISO
                    ? type.cast(parsed(result.getString(column), type))
                    : result.getObject(column, type);
            if (value != null) {
                long counted = count.applyAsLong(value);
                if (finite && (counted == infinity || counted == -infinity)) {
                    throw new DateTimeException("It is infinite.");
                }
                values.setLong(row, counted);
            }
        };
    }

    private static @Nullable Temporal parsed(@Nullable String text, Class<?> type) {
        if (text == null) {
            return null;
        } else if (type == LocalDate.class) {
            return LocalDate.parse(text);
        }
        String iso = text.replace(' ', 'T');
        Temporal time = type == LocalTime.class
                ? LocalTime.parse(iso)
                : type == LocalDateTime.class ? LocalDateTime.parse(iso) : OffsetDateTime.parse(iso);
        if (time.get(ChronoField.NANO_OF_SECOND) % 1_000 != 0) {
            throw new DateTimeException("It is finer than a microsecond.");
        }
        return time;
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
