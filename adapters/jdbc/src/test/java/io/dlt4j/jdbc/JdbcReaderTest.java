package io.dlt4j.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dlt4j.schema.DataType;
import io.dlt4j.testkit.PostgresServer;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JdbcReaderTest {
    private static final PostgresServer.Database DATABASE = PostgresServer.newDatabase();

    private final BufferAllocator allocator = new RootAllocator();
    private Connection connection;

    @BeforeEach
    void connect() throws SQLException {
        connection = DATABASE.connect();
        connection.setAutoCommit(false);
    }

    @AfterEach
    void nothingLeaked() throws SQLException {
        connection.close();
        allocator.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            (-32768)::smallint                          | bigint(16 bits)        | -32768
            9223372036854775807                         | bigint                 | 9223372036854775807
            0.1::real                                   | double(32 bits)        | 0.1
            'NaN'::float8                               | double                 | NaN
            (-0.05)::numeric(7,2)                       | decimal(7,2)           | -0.05
            1e-40::numeric + 1                          | text                   | 1.0000000000000000000000000000000000000001
            'NaN'::numeric                              | text                   | NaN
            1234::numeric(3,-2)                         | text                   | 1200
            true                                        | bool                   | true
            B'101'                                      | text                   | 101
            'é😀'::varchar                              | text                   | é😀
            '00000000-0000-0000-0000-00000000000a'::uuid | text                  | 00000000-0000-0000-0000-00000000000a
            '{"b": 1.10,  "a":2}'::json                 | json                   | {"b": 1.10,  "a":2}
            '1582-10-10'::date                          | date                   | -141432
            'infinity'::date                            | date                   | 2147483647
            '-infinity'::date                           | date                   | -2147483647
            '2025-10-25 23:15:00.000001Z'::timestamptz  | timestamp              | 1761434100000001
            'infinity'::timestamptz                     | timestamp              | 9223372036854775807
            '-infinity'::timestamptz                    | timestamp              | -9223372036854775807
            '2024-03-10 02:30'::timestamp               | timestamp without zone | 2024-03-10T02:30
            '24:00'::time                               | time                   | 86400000000
            '10:00+05:30'::timetz                       | text                   | 10:00:00+05:30
            '1 month 2 days'::interval                  | text                   | 1 mon 2 days
            '{{1,NULL},{3,4}}'::int[]                   | json                   | [[1,null],[3,4]]
            '{1.50,NaN,1e-30}'::numeric[]               | json                   | [1.50,"NaN",1E-30]
            ARRAY['a"b', 'NULL', NULL]                  | json                   | ["a\\"b","NULL",null]
            ARRAY[true]                                 | json                   | [true]
            ARRAY['{"a":1}'::jsonb]                     | json                   | [{"a": 1}]
            '{2025-10-25 23:15Z,infinity}'::timestamptz[] | json                 | ["2025-10-25T23:15:00Z","infinity"]
            """)
    void losesNoValue(String sql, String type, String value) throws Exception {
        ResultSet result = connection
                .createStatement()
                .executeQuery("SELECT v FROM generate_series(1, 2) n LEFT JOIN (SELECT " + sql
                        + " AS v) x ON n = 1 ORDER BY n");
        List<JdbcColumn> columns = JdbcColumn.of(result.getMetaData());

        try (ArrowReader reader = new JdbcReader(result, columns, 10, allocator)) {
            assertThat(reader.loadNextBatch()).isTrue();
            FieldVector vector = reader.getVectorSchemaRoot().getVector(0);
            assertThat(columns.get(0).type()).hasToString(type);
            assertThat(vector.getObject(0)).hasToString(value);
            assertThat(vector.isNull(1)).isTrue();
        }
    }

    @Test
    void readsOnlyAsFarAsItIsAsked() throws Exception {
        PreparedStatement statement =
                JdbcParameters.prepare(connection, "SELECT generate_series(1, ?)", List.of(Long.MAX_VALUE));
        statement.setFetchSize(100);
        ResultSet result = statement.executeQuery();

        try (ArrowReader reader = new JdbcReader(result, JdbcColumn.of(result.getMetaData()), 3_000, allocator)) {
            reader.loadNextBatch();
            assertThat(reader.loadNextBatch()).isTrue();
            assertThat(reader.getVectorSchemaRoot().getRowCount()).isEqualTo(3_000);
            assertThat(reader.getVectorSchemaRoot().getVector(0).getObject(0)).isEqualTo(3_001L);
        }
        assertThat(statement.isClosed()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"1.234", "1234.5", "'NaN'::numeric"})
    void neverRoundsToFitADeclaredType(String number) throws Exception {
        ResultSet result = connection.createStatement().executeQuery("SELECT " + number);

        try (ArrowReader reader =
                new JdbcReader(result, List.of(new JdbcColumn("price", DataType.decimal(5, 2))), 10, allocator)) {
            assertThatThrownBy(reader::loadNextBatch).hasMessageContaining("column \"price\" is no decimal(5,2)");
        }
    }
}
