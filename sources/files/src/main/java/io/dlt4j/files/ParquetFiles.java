package io.dlt4j.files;

import io.dlt4j.DltException;
import io.dlt4j.Partition;
import io.dlt4j.ResourceContext;
import io.dlt4j.embedded.ArrowResult;
import io.dlt4j.embedded.EmbeddedDuckDb;
import io.dlt4j.schema.DataType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.duckdb.DuckDBConnection;

/** Reads Parquet with embedded DuckDB: one engine for a run, and a connection for each partition. */
final class ParquetFiles implements AutoCloseable {
    private static final long PART_BYTES = 32L << 20;
    private static final int BATCH_ROWS = 1 << 14;

    private final DuckDBConnection engine = EmbeddedDuckDb.inMemory();

    /** Some of a file's rows, by their numbers from 0. */
    private record Range(long start, long end) {
        static final Range ALL = new Range(0, Long.MAX_VALUE);
    }

    /** The engine's threads would read ahead without bound, beside ours. */
    private ParquetFiles() {
        try (Statement statement = engine.createStatement()) {
            statement.execute("SET threads = 1");
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** A large file on disk is split between its row groups. Any other is fetched when its turn comes. */
    static List<Partition<Map<String, Object>>> partitions(DataFile file, Scratch scratch, ResourceContext context)
            throws IOException {
        ParquetFiles parquet = context.shared(ParquetFiles.class, ParquetFiles.class, ParquetFiles::new);
        Optional<Path> seekable = file.seekable();
        boolean large = seekable.isPresent() && Files.size(seekable.get()) > PART_BYTES;
        return (large ? parquet.ranges(file.label(), seekable.orElseThrow()) : List.of(Range.ALL))
                .stream()
                        .map(range -> Partition.arrow(
                                file.label(),
                                range.start(),
                                allocator -> parquet.open(file.label(), scratch.local(file), range, allocator)))
                        .toList();
    }

    @Override
    public void close() throws SQLException {
        engine.close();
    }

    private List<Range> ranges(String label, Path file) throws IOException {
        Signature.of(label, file).require(FileFormat.PARQUET);
        List<Range> ranges = new ArrayList<>();
        try (Connection connection = engine.duplicate();
                Statement statement = connection.createStatement();
                ResultSet groups = statement.executeQuery(
                        "SELECT any_value(row_group_num_rows), sum(total_compressed_size) FROM parquet_metadata("
                                + literal(file) + ") GROUP BY row_group_id ORDER BY row_group_id")) {
            long start = 0;
            long end = 0;
            for (long bytes = 0; groups.next(); bytes += groups.getLong(2)) {
                if (bytes >= PART_BYTES) {
                    ranges.add(new Range(start, end));
                    start = end;
                    bytes = 0;
                }
                end += groups.getLong(1);
            }
            ranges.add(new Range(start, Long.MAX_VALUE));
            return hasRowNumberColumn(connection, file) ? List.of(Range.ALL) : ranges;
        } catch (SQLException e) {
            throw damaged(label, e);
        }
    }

    /** Such a column hides the engine's own. */
    private static boolean hasRowNumberColumn(Connection connection, Path file) throws SQLException {
        return firstColumn(connection, file, "lower(name) = 'file_row_number'").isPresent();
    }

    private ArrowReader open(String label, Path file, Range range, BufferAllocator allocator) throws IOException {
        Signature.of(label, file).require(FileFormat.PARQUET);
        try {
            Connection connection = EmbeddedDuckDb.another(engine);
            try {
                refuseWideDecimals(label, connection, file);
                String rows = range.equals(Range.ALL)
                        ? ""
                        : " WHERE file_row_number >= " + range.start() + " AND file_row_number < " + range.end();
                return ArrowResult.ofLast(
                        connection.prepareStatement(
                                "SELECT * FROM read_parquet(" + literal(file) + ", hive_partitioning = false)" + rows),
                        BATCH_ROWS,
                        allocator);
            } catch (SQLException | RuntimeException e) {
                connection.close();
                throw e;
            }
        } catch (SQLException e) {
            throw damaged(label, e);
        }
    }

    /** The engine would round them to doubles. */
    private static void refuseWideDecimals(String label, Connection connection, Path file) throws SQLException {
        Optional<String> wide = firstColumn(connection, file, "precision > " + DataType.MAX_DECIMAL_DIGITS);
        if (wide.isPresent()) {
            throw new DltException(
                    DltException.Kind.LIMIT_EXCEEDED,
                    "Cannot read " + label + ": its column \"" + wide.get() + "\" is a decimal of more than 38 digits.",
                    "Export that column as text or with fewer digits, or the file as Arrow.");
        }
    }

    private static Optional<String> firstColumn(Connection connection, Path file, String condition)
            throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet columns = statement.executeQuery(
                        "SELECT name FROM parquet_schema(" + literal(file) + ") WHERE " + condition)) {
            return columns.next() ? Optional.of(columns.getString(1)) : Optional.empty();
        }
    }

    /** The engine takes every path for a glob. */
    private static String literal(Path file) {
        return EmbeddedDuckDb.literal(file.toAbsolutePath().toString().replaceAll("[*?\\[]", "[$0]"));
    }

    private static DltException damaged(String label, SQLException cause) {
        return new DltException(
                DltException.Kind.MALFORMED_INPUT,
                "Cannot read " + label + " as Parquet: "
                        + String.valueOf(cause.getMessage()).lines().findFirst().orElse("") + ".",
                "If it is cut short or damaged, fetch or export it again.",
                cause);
    }
}
