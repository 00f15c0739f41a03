package io.dlt4j.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.dlt4j.DltException;
import io.dlt4j.Resource;
import io.dlt4j.embedded.EmbeddedDuckDb;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.duckdb.DuckDBResultSet;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArrowTest extends Workbench {
    private static final String EVERY_TYPE = """
            SELECT 1::TINYINT AS i8, 2::INTEGER AS i32, 255::UTINYINT AS u8, 4294967295::UINTEGER AS u32,
              18446744073709551615::UBIGINT AS u64, 0.1::FLOAT AS f32, 12345.67::DECIMAL(7,2) AS money, 'é' AS text, 'a'::BLOB AS bytes,
              TIMESTAMPTZ '2025-10-25 23:15:00+00' AS zoned, TIMESTAMP_MS '2024-01-01 00:00:00.123' AS millis,
              TIMESTAMP_NS '2024-01-01 00:00:00.123456789' AS nanos, DATE '2024-02-29' AS day, TIME '12:00:00.5' AS clock,
              INTERVAL 90 SECOND AS wait, 'b'::ENUM('a', 'b') AS choice, NULL::DOUBLE AS nothing, {'x': {'y': true}} AS nested,
              union_value(s := 'u')::UNION(n INT, s VARCHAR) AS either, [[1, 2], [3]] AS grid, MAP {'k': 5} AS pairs, [7, 8]::INT[2] AS fixed""";

    private final BufferAllocator allocator = new RootAllocator();
    private final Connection source = EmbeddedDuckDb.inMemory();

    @AfterEach
    void nothingLeaks() throws SQLException {
        source.close();
        allocator.close();
    }

    private Resource<Map<String, Object>> arrow(String sql) {
        return Resource.arrow("items", memory -> (ArrowReader) source.createStatement()
                .executeQuery(sql)
                .unwrap(DuckDBResultSet.class)
                .arrowExportStream(memory, 3));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void everyTypeIsKeptInBulkAndThroughAFunction(boolean oneByOne) {
        run(oneByOne ? arrow(EVERY_TYPE).filter(row -> true) : arrow(EVERY_TYPE));

        assertThat(columns("items"))
                .contains(
                        "i8 TINYINT",
                        "i32 INTEGER",
                        "u8 SMALLINT",
                        "u32 BIGINT",
                        "u64 DECIMAL(20,0)",
                        "f32 FLOAT",
                        "money DECIMAL(7,2)",
                        "text VARCHAR",
                        "bytes BLOB",
                        "zoned TIMESTAMP WITH TIME ZONE",
                        "millis TIMESTAMP",
                        "nanos TIMESTAMP",
                        "day DATE",
                        "clock TIME",
                        "choice VARCHAR",
                        "nothing DOUBLE");
        assertThat(
                        rows(
                                "SELECT u8, u32, u64, f32, money, text, epoch_ms(zoned), millis, nanos, nanos__v_text, day, clock, wait, choice, nested__x__y, either__v_text FROM items"))
                .containsExactly(
                        "255|4294967295|18446744073709551615|0.1|12345.67|é|1761434100000|2024-01-01 00:00:00.123|2024-01-01 00:00:00.123456|"
                                + "2024-01-01T00:00:00.123456789|2024-02-29|12:00:00.5|PT1M30S|b|true|u");
        assertThat(rows("SELECT value, _dlt_list_idx FROM items__grid__list")).containsExactly("1|0", "2|1", "3|0");
        assertThat(rows("SELECT key, value FROM items__pairs")).containsExactly("k|5");
        assertThat(rows("SELECT value FROM items__fixed")).containsExactly("7", "8");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 100})
    void nullListsAndStructsKeepTheirRows(int batchSize) {
        builder().batchSize(batchSize).build().run(arrow("""
                SELECT i, CASE WHEN i % 2 = 0 THEN {'a': 's' || i, 'l': [{'v': i}, NULL]} END AS s FROM range(5) t(i)"""));

        assertThat(rows("SELECT i, s__a FROM items")).containsExactly("0|s0", "1|null", "2|s2", "3|null", "4|s4");
        assertThat(
                        rows(
                                "SELECT i, v FROM items JOIN items__s__l l ON l._dlt_parent_id = items._dlt_id ORDER BY i, _dlt_list_idx"))
                .containsExactly("0|0", "0|null", "2|2", "2|null", "4|4", "4|null");
    }

    @Test
    void nestedValuesCanBeKeptAsJson() {
        run(arrow("SELECT {'a': [1.50, NULL], 'd': DATE '2024-01-02'} AS s").maxTableNesting(0));

        assertThat(rows("SELECT s FROM items")).containsExactly("{\"a\":[1.50,null],\"d\":\"2024-01-02\"}");
    }

    @Test
    void aReaderWithoutRowsMakesItsTable() {
        run(arrow("SELECT 1 AS id, ['a'] AS tags, 'a'::ENUM('a') AS choice WHERE false"));

        assertThat(columns("items")).containsExactly("id INTEGER", "choice VARCHAR");
        assertThat(tables()).containsExactly("items", "items__tags");
    }

    @Test
    void aWiderDecimalWidensTheStoredColumn() {
        run(arrow("SELECT 12345.67::DECIMAL(7,2) AS v"));
        run(arrow("SELECT 1.2345::DECIMAL(5,4) AS v"));

        assertThat(columns("items")).containsExactly("v DECIMAL(9,4)");
        assertThat(rows("SELECT sum(v) FROM items")).containsExactly("12346.9045");
    }

    @Test
    void batchesInMemoryStayTheCallers() {
        try (VarCharVector names = new VarCharVector("name", allocator);
                VectorSchemaRoot batch = VectorSchemaRoot.of(names)) {
            names.setSafe(0, "a".getBytes(UTF_8));
            names.setSafe(2, "c".getBytes(UTF_8));
            batch.setRowCount(3);

            builder().batchSize(2).build().run(Resource.arrow("items", List.of(batch, batch)));

            assertThat(rows("SELECT name FROM items")).containsExactly("a", "null", "c", "a", "null", "c");
            assertThat(names.getObject(2)).hasToString("c");
        }
    }

    @Test
    void aReaderThatWasReadIsNotTakenForAnEmptyOne() throws SQLException {
        ArrowReader reader = (ArrowReader) source.createStatement()
                .executeQuery("SELECT 1 AS id")
                .unwrap(DuckDBResultSet.class)
                .arrowExportStream(allocator, 3);
        Resource<?> once = Resource.arrow("items", reader).replace();
        run(once);

        refusal(DltException.Kind.SOURCE_FAILED, () -> run(once));
        assertThat(rows("SELECT id FROM items")).containsExactly("1");
    }
}
