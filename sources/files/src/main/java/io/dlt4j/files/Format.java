package io.dlt4j.files;

import com.fasterxml.jackson.databind.JsonNode;
import io.dlt4j.DltException;
import io.dlt4j.Partition;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * A way in which a file holds records.
 *
 * @param <T> the records, as a resource's functions see them
 */
@FunctionalInterface
interface Format<T> {
    Format<JsonNode> JSON = file -> {
        Optional<Path> seekable = file.seekable();
        return seekable.isPresent()
                ? Partition.jsonFile(seekable.get())
                : List.of(Partition.json(file.label(), file::open));
    };

    static Format<?> of(DataFile file) {
        String extension = FileNames.extension(file.label());
        return switch (extension) {
            case "csv",
                    "tsv",
                    "parquet",
                    "arrow",
                    "feather",
                    "avro",
                    "xlsx",
                    "xls",
                    "xml",
                    "zip",
                    "tar",
                    "tgz",
                    "zst",
                    "bz2",
                    "xz" ->
                throw new DltException(
                        DltException.Kind.INVALID_CONFIGURATION,
                        "Cannot read " + file.label() + ": ." + extension + " files are not supported.",
                        "Give JSON or JSON Lines, plain or compressed with gzip.");
            default -> JSON;
        };
    }

    List<? extends Partition<? extends T>> partitions(DataFile file) throws IOException;
}
