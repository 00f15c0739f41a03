package io.dlt4j.duckdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import io.dlt4j.Pipeline;
import io.dlt4j.Resource;
import io.dlt4j.dataset.Dataset;
import io.dlt4j.destination.sql.SqlSession;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DuckDbPoolTest {
    private static final String SESSION = "SELECT concat_ws(' ', current_schema(), current_setting('TimeZone'),"
            + " current_setting('threads'), (SELECT count(*) FROM duckdb_tables() WHERE temporary))";

    @TempDir
    private Path folder;

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void loadsAndReadsAFileThatAPoolHasOpenWithOptionsAndLeavesItsSessionAlone(boolean autoCommit) throws Exception {
        try (HikariDataSource pool = pool(folder.resolve("shop.duckdb") + ";threads=1")) {
            pool.setAutoCommit(autoCommit);
            String before = ask(pool, SESSION);

            Pipeline pipeline = loadTwice(pool);
            try (Dataset dataset = Dataset.of(pipeline)) {
                assertThat(dataset.table("users").head().toString()).contains("second");
                assertThat(ask(pool, "SELECT string_agg(name) FROM raw.users")).isEqualTo("second");
            }

            assertThat(ask(pool, SESSION)).isEqualTo(before);
        }
    }

    @Test
    void loadsIntoTheAttachedFileThatThePoolUses() throws Exception {
        Path file = folder.resolve("attached.duckdb");
        try (HikariDataSource pool = pool("")) {
            pool.setConnectionInitSql("ATTACH '" + file + "' AS other; USE other");
            assertThat(loadTwice(pool).destination()).hasToString("duckdb:" + file.toRealPath());
            assertThat(ask(pool, "SELECT string_agg(name) FROM other.raw.users"))
                    .isEqualTo("second");
        }
    }

    @Test
    void refusesADatabaseInMemory() {
        try (HikariDataSource pool = pool("")) {
            assertThatThrownBy(() -> DuckDb.of(pool)).hasMessageContaining("not a DuckDB file");
        }
    }

    private Pipeline loadTwice(HikariDataSource pool) {
        Pipeline pipeline = Pipeline.builder("shop")
                .destination(DuckDb.of(pool))
                .dataset("raw")
                .workFolder(folder.resolve("work"))
                .build();
        for (String name : List.of("first", "second")) {
            pipeline.run(
                    Resource.of("users", List.of(Map.of("id", 1, "name", name))).merge("id"));
        }
        return pipeline;
    }

    private static HikariDataSource pool(String database) {
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl("jdbc:duckdb:" + database);
        pool.setMaximumPoolSize(1);
        return pool;
    }

    private static String ask(HikariDataSource pool, String sql) throws SQLException {
        try (SqlSession session = new SqlSession(pool.getConnection())) {
            return session.query(sql, row -> row.getString(1)).get(0);
        }
    }
}
