package io.dlt4j.sql;

import static org.junit.jupiter.api.Assertions.assertThrows;

import io.dlt4j.DltException;
import io.dlt4j.LoadInfo;
import io.dlt4j.Loadable;
import io.dlt4j.Pipeline;
import io.dlt4j.duckdb.DuckDb;
import io.dlt4j.embedded.EmbeddedDuckDb;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;

/** A source database, and a DuckDB file to load it into, which is checked with the engine's own SQL. */
abstract class SourceTest {
    @TempDir
    Path folder;

    String url;

    SqlDatabase given(Engine engine, String... statements) throws Exception {
        url = engine.create(folder);
        execute(statements);
        return SqlDatabase.at(url);
    }

    void execute(String... statements) {
        Engine.execute(url, statements);
    }

    Pipeline.Builder pipeline() {
        return Pipeline.builder("test")
                .destination(DuckDb.file(folder.resolve("target.duckdb")))
                .dataset("raw")
                .workFolder(folder.resolve("work"));
    }

    LoadInfo run(Loadable... resources) {
        return pipeline().build().run(resources);
    }

    DltException refused(Loadable resource) {
        return assertThrows(DltException.class, () -> run(resource));
    }

    /** Each row as its values, which DuckDB turns into text, joined by a bar. */
    List<String> stored(String query) throws SQLException {
        try (Connection connection = EmbeddedDuckDb.open(folder.resolve("target.duckdb"));
                Statement statement = connection.createStatement()) {
            statement.execute("SET search_path = 'raw'");
            List<String> rows = new ArrayList<>();
            try (ResultSet result = statement.executeQuery(
                    "SELECT concat_ws('|', *COLUMNS(*)) FROM (SELECT coalesce(COLUMNS(*)::VARCHAR, 'null') FROM ("
                            + query + "))")) {
                while (result.next()) {
                    rows.add(result.getString(1));
                }
            }
            return rows;
        }
    }

    /** A table's data columns, each as its name and DuckDB's type. */
    List<String> columns(String table) throws SQLException {
        return stored(
                "SELECT column_name || ' ' || data_type FROM duckdb_columns() WHERE schema_name = 'raw' AND table_name = '"
                        + table + "' AND NOT starts_with(column_name, '_dlt_') ORDER BY column_index");
    }

    List<String> tables() throws SQLException {
        return stored(
                "SELECT table_name FROM duckdb_tables() WHERE schema_name = 'raw' AND NOT starts_with(table_name, '_dlt_') ORDER BY 1");
    }
}
