package io.dlt4j.files;

import io.dlt4j.files.table.TableOptions;
import io.dlt4j.schema.KeyPath;
import java.util.Optional;

/** How the files of a set are chosen and read. */
record FileOptions(
        Optional<FileFormat> format,
        KeyPath records,
        TableOptions tables,
        Optional<String> nameColumn,
        boolean onlyNew) {
    static final FileOptions DEFAULT =
            new FileOptions(Optional.empty(), KeyPath.EMPTY, TableOptions.DEFAULT, Optional.empty(), false);

    FileOptions withFormat(FileFormat other) {
        return new FileOptions(Optional.of(other), records, tables, nameColumn, onlyNew);
    }

    FileOptions withRecords(KeyPath other) {
        return new FileOptions(format, other, tables, nameColumn, onlyNew);
    }

    FileOptions withTables(TableOptions other) {
        return new FileOptions(format, records, other, nameColumn, onlyNew);
    }

    FileOptions withNameColumn(String column) {
        return new FileOptions(format, records, tables, Optional.of(column), onlyNew);
    }

    FileOptions withOnlyNew() {
        return new FileOptions(format, records, tables, nameColumn, true);
    }
}
