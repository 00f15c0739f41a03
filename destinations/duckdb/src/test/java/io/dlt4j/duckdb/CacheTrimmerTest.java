package io.dlt4j.duckdb;

import static org.assertj.core.api.Assertions.assertThat;

import io.dlt4j.destination.sql.SqlSession;
import io.dlt4j.embedded.EmbeddedDuckDb;
import io.dlt4j.internal.ArrowMemory;
import io.dlt4j.internal.batch.RowsReader;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.duckdb.DuckDBConnection;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CacheTrimmerTest {
    private static final String CACHED =
            "SELECT memory_usage_bytes >> 20 FROM duckdb_memory() WHERE tag = 'BASE_TABLE'";
    private static final String LIMIT = "SELECT current_setting('memory_limit')";

    @Test
    void emptiesTheCacheUnlessSomebodyElseHasASay(@TempDir Path folder) throws Exception {
        try (DuckDBConnection connection = EmbeddedDuckDb.open(folder.resolve("a.duckdb"));
                BufferAllocator allocator = ArrowMemory.open();
                CacheTrimmer trimmer =
                        new CacheTrimmer(new RowsReader(allocator, List.of(), List.of()), connection, allocator)) {
            SqlSession session = new SqlSession(connection);
            session.execute("CREATE TABLE t (n BIGINT USING COMPRESSION uncompressed)");
            session.execute("INSERT INTO t FROM range(20_000_000)");
            session.execute("CHECKPOINT");
            assertThat(value(session, "SELECT sum(n % 2) FROM t")).isEqualTo("10000000");
            String usual = value(session, LIMIT);

            try (Connection unused = connection.duplicate()) {
                trimmer.trim();
            }
            session.execute("SET memory_limit = '1 GiB'");
            trimmer.trim();
            assertThat(value(session, LIMIT)).isEqualTo("1.0 GiB");
            assertThat(Long.valueOf(value(session, CACHED))).isGreaterThan(140);
            assertThat(trimmer.hasTrimmed()).isFalse();

            session.execute("RESET memory_limit");
            trimmer.trim();
            assertThat(value(session, LIMIT)).isEqualTo(usual);
            assertThat(Long.valueOf(value(session, CACHED))).isLessThan(100);
            assertThat(trimmer.hasTrimmed()).isTrue();
        }
    }

    private static String value(SqlSession session, String sql) throws SQLException {
        return session.query(sql, row -> row.getString(1)).get(0);
    }
}
