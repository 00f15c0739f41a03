package io.dlt4j.transforms;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.dlt4j.Pipeline;
import io.dlt4j.Resource;
import io.dlt4j.dataset.Dataset;
import io.dlt4j.duckdb.DuckDb;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;

/** Loads resources into a DuckDB file, and reads them back. */
abstract class Flight {
    @TempDir
    Path folder;

    /** JSON records of the resource {@code users}, with backticks for quotes. */
    static Resource<JsonNode> json(String... lines) {
        return Resource.json("users", String.join("\n", lines).replace('`', '"').getBytes(UTF_8));
    }

    Pipeline.Builder builder() {
        return Pipeline.builder("test")
                .destination(DuckDb.file(folder.resolve("test.duckdb")))
                .dataset("raw")
                .workFolder(folder.resolve("work"))
                .batchSize(2);
    }

    void run(Resource<?> resource) {
        builder().build().run(resource);
    }

    List<String> rows(String sql) {
        try (Dataset dataset = Dataset.of(builder().build())) {
            return Fetched.rows(dataset.query(sql));
        }
    }

    List<String> columns(String table) {
        return rows("SELECT column_name || ' ' || column_type FROM (DESCRIBE " + table
                + ") WHERE column_name NOT LIKE '\\_dlt%' ESCAPE '\\'");
    }

    List<Path> workFiles() throws IOException {
        try (Stream<Path> files = Files.walk(folder.resolve("work"))) {
            return files.filter(Files::isRegularFile).toList();
        }
    }
}
