package io.dlt4j.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.dlt4j.DltException;
import io.dlt4j.LoadInfo;
import io.dlt4j.Loadable;
import io.dlt4j.Pipeline;
import io.dlt4j.Resource;
import io.dlt4j.duckdb.DuckDb;
import io.dlt4j.embedded.EmbeddedDuckDb;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.io.TempDir;

/** A DuckDB file to load into, checked with the engine's own SQL. */
abstract class Workbench {
    @TempDir
    Path folder;

    Pipeline.Builder builder() {
        return Pipeline.builder("test")
                .destination(DuckDb.file(database()))
                .dataset("raw")
                .workFolder(folder.resolve("work"));
    }

    Path database() {
        return folder.resolve("test.duckdb");
    }

    LoadInfo run(Loadable... resources) {
        return builder().build().run(resources);
    }

    /** Lines of JSON for the table {@code items}, in which a backtick is a quote. */
    static Resource<JsonNode> items(String... lines) {
        return Resource.json("items", String.join("\n", lines).replace('`', '"').getBytes(UTF_8));
    }

    /** Each row as its values, which the engine turns into text, joined by a bar. */
    List<String> rows(String sql) {
        return query("SELECT COLUMNS(*)::VARCHAR FROM (" + sql + ")").stream()
                .map(row -> row.values().stream().map(String::valueOf).collect(joining("|")))
                .toList();
    }

    List<Map<String, Object>> query(String sql) {
        try (Connection connection = EmbeddedDuckDb.open(database());
                Statement statement = connection.createStatement()) {
            statement.execute("SET search_path = 'raw'");
            List<Map<String, Object>> rows = new ArrayList<>();
            try (ResultSet result = statement.execute(sql) ? statement.getResultSet() : null) {
                while (result != null && result.next()) {
                    Map<String, Object> row = new LinkedHashMap<>();
                    for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                        row.put(result.getMetaData().getColumnLabel(column), result.getObject(column));
                    }
                    rows.add(row);
                }
            }
            return rows;
        } catch (SQLException e) {
            throw new AssertionError(e);
        }
    }

    /** A table's data columns, each as its name and the engine's type. */
    List<String> columns(String table) {
        return rows(
                "SELECT column_name || ' ' || data_type FROM duckdb_columns() WHERE schema_name = 'raw' AND table_name = '"
                        + table + "' AND NOT starts_with(column_name, '_dlt_') ORDER BY column_index");
    }

    List<String> tables() {
        return rows(
                "SELECT table_name FROM duckdb_tables() WHERE schema_name = 'raw' AND NOT starts_with(table_name, '_dlt_') ORDER BY 1");
    }

    static DltException refusal(DltException.Kind kind, Runnable run) {
        DltException refusal = Assertions.assertThrows(DltException.class, run::run);
        assertThat(refusal.kind()).as(refusal.getMessage()).isEqualTo(kind);
        return refusal;
    }
}
