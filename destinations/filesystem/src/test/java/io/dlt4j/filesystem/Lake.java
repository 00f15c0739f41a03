package io.dlt4j.filesystem;

import static io.dlt4j.embedded.EmbeddedDuckDb.literal;

import com.fasterxml.jackson.databind.JsonNode;
import io.dlt4j.LoadInfo;
import io.dlt4j.Loadable;
import io.dlt4j.Pipeline;
import io.dlt4j.Resource;
import io.dlt4j.dataset.Dataset;
import io.dlt4j.destination.Destination;
import io.dlt4j.embedded.EmbeddedDuckDb;
import io.dlt4j.testkit.TestDataset;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Tests of the dataset {@code raw}, on disk and in Parquet unless they choose otherwise. */
abstract class Lake {
    Path folder;
    Path raw;
    FilesUnderTest files;

    @BeforeEach
    final void startOnDisk(@TempDir Path temporary) {
        folder = temporary;
        raw = folder.resolve("lake/raw");
        files = FilesUnderTest.onDisk(folder, FileFormat.PARQUET);
    }

    final Pipeline.Builder into(Destination destination) {
        return Pipeline.builder("shop")
                .destination(destination)
                .dataset("raw")
                .workFolder(folder.resolve("work"))
                .retries(0, Duration.ofMillis(1));
    }

    final LoadInfo run(Loadable... resources) {
        return into(files.destination()).build().run(resources);
    }

    static Resource<JsonNode> items(String... records) {
        return TestDataset.json("items", records);
    }

    /** The rows of a query through the dataset, each as its values with a space between. */
    final List<String> query(String sql) {
        try (Dataset dataset = Dataset.of(files.destination(), "raw")) {
            return dataset.query(sql).fetch().stream()
                    .map(row -> row.values().stream().map(String::valueOf).collect(Collectors.joining(" ")))
                    .toList();
        }
    }

    /** What another program finds in a table's folder. */
    final List<String> glob(String value, String table) throws SQLException {
        return duckDb("SELECT " + value + " FROM " + literal(raw.resolve(table) + "/*.parquet") + " ORDER BY 1");
    }

    static List<String> duckDb(String sql) throws SQLException {
        List<String> values = new ArrayList<>();
        try (Connection connection = EmbeddedDuckDb.inMemory();
                Statement statement = connection.createStatement()) {
            if (statement.execute(sql)) {
                for (ResultSet rows = statement.getResultSet(); rows.next(); ) {
                    values.add(rows.getString(1));
                }
            }
        }
        return values;
    }

    final List<String> keys(String table) throws IOException {
        return files.keys("raw").stream()
                .filter(key -> key.startsWith(table + "/"))
                .toList();
    }
}
