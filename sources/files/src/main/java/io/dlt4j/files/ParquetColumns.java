package io.dlt4j.files;

import io.dlt4j.DltException;
import io.dlt4j.embedded.ParquetScan;
import io.dlt4j.internal.SqlName;
import io.dlt4j.schema.DataType;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Where the engine would not take a Parquet file's columns as they are.
 *
 * @param selectList gives them under the file's own names
 * @param hideRowNumber whether one has the name under which the engine numbers rows
 */
record ParquetColumns(String selectList, boolean hideRowNumber) {
    private static final String ALL = "*";

    /** Refuses a decimal that the engine would round to a double. */
    static ParquetColumns of(String label, Path file, Connection engine) throws SQLException {
        List<String> names = new ArrayList<>();
        try (Statement statement = engine.createStatement();
                ResultSet fields = statement.executeQuery("SELECT name, num_children, precision FROM parquet_schema("
                        + ParquetScan.literal(file) + ") OFFSET 1")) {
            // Below the root, each field is followed by those that it holds.
            for (long nested = 0; fields.next(); nested += fields.getLong(2)) {
                if (fields.getLong(3) > DataType.MAX_DECIMAL_DIGITS) {
                    throw tooWide(label, fields.getString(1));
                } else if (nested == 0) {
                    names.add(fields.getString(1));
                } else {
                    nested--;
                }
            }
        }
        Set<String> caseless =
                names.stream().map(name -> name.toLowerCase(Locale.ROOT)).collect(Collectors.toSet());
        boolean alike = caseless.size() < names.size() && Set.copyOf(names).size() == names.size();
        return new ParquetColumns(alike ? byPosition(names) : ALL, caseless.contains("file_row_number"));
    }

    /** Whether some differ in case alone, for which the engine would rename them. */
    boolean areAlike() {
        return !selectList.equals(ALL);
    }

    private static String byPosition(List<String> names) {
        return IntStream.range(0, names.size())
                .mapToObj(index -> "#" + (index + 1) + " AS " + SqlName.quote(names.get(index)))
                .collect(Collectors.joining(", "));
    }

    private static DltException tooWide(String label, String column) {
        return new DltException(
                DltException.Kind.LIMIT_EXCEEDED,
                "Cannot read " + label + ": its column \"" + column + "\" is a decimal of more than 38 digits.",
                "Export that column as text or with fewer digits, or the file as Arrow.");
    }
}
