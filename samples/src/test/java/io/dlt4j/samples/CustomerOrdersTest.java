package io.dlt4j.samples;

import static org.assertj.core.api.Assertions.assertThat;

import io.dlt4j.testkit.PostgresServer;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CustomerOrdersTest {
    @TempDir
    Path work;

    @Test
    void sumsUpOnDuckDb() throws Exception {
        check("duckdb:sales.duckdb");
    }

    @Test
    void sumsUpOnPostgres() throws Exception {
        check(PostgresServer.newDatabase().url());
    }

    private void check(String url) throws Exception {
        assertThat(SampleOutput.of(new CustomerOrders(url), work))
                .containsPattern("10\\W+Harbour Books\\W+4\\W+1125.0\\W+800\\W+1500")
                .containsPattern("12\\W+Hill Farm\\W+2\\W+650.0\\W+600\\W+700")
                .doesNotContain("Corner Cafe");
    }
}
