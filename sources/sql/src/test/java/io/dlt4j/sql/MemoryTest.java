package io.dlt4j.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.dlt4j.jdbc.JdbcColumn;
import io.dlt4j.jdbc.JdbcReader;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.Statement;
import org.apache.arrow.memory.RootAllocator;
import org.junit.jupiter.api.Test;

class MemoryTest extends SourceTest {
    @Test
    void wideRowsComeInSmallBatchesAndFetches() throws Exception {
        given(Engine.POSTGRES);
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement();
                RootAllocator small = new RootAllocator(40 << 20)) {
            connection.setAutoCommit(false);
            statement.setFetchSize(1);
            ResultSet result = statement.executeQuery("SELECT repeat('x', 500000) FROM generate_series(1, 100)");
            int rows = 0;
            try (JdbcReader reader = JdbcReader.bounded(result, JdbcColumn.of(result.getMetaData()), small)) {
                while (reader.loadNextBatch()) {
                    rows += reader.getVectorSchemaRoot().getRowCount();
                    assertThat(result.getFetchSize()).isBetween(2, 8);
                }
            }
            assertThat(rows).isEqualTo(100);
        }
    }
}
