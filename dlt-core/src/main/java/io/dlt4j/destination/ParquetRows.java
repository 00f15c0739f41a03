package io.dlt4j.destination;

import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * All rows of a table's load, in Parquet files that have the same flat columns, in the table's own types. The table's
 * other columns are NULL, but for two that the destination fills: {@code _dlt_load_id}, and {@code _dlt_id} with a text
 * of 14 characters that no other row has.
 *
 * @param columns for each of the table's columns that the files have, its name in them
 */
public record ParquetRows(List<File> files, Map<String, String> columns, String loadId) {
    public ParquetRows {
        files = List.copyOf(files);
        columns = Collections.unmodifiableMap(new LinkedHashMap<>(columns));
    }

    /**
     * A file in the load package.
     *
     * @param label what messages call it
     */
    public record File(Path path, String label, long rows) {}
}
