package io.dlt4j.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.sql.SQLException;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConfiguredCommandTest extends CommandTest {
    private static final String FILE = """
            pipeline: shop
            destination: duckdb
            resources:
              - table: ${TABLE}
                files: ${EXPORTS}/orders.jsonl
                limit: ${MOST}
            """;

    @BeforeEach
    void writeFiles() throws IOException {
        records("in/orders.jsonl", "{'id':1}", "{'id':2}");
        write("shop.yaml", FILE);
        write(".dlt/secrets.toml", "[destination.duckdb]\ncredentials = 'configured.duckdb'");
        environment.putAll(Map.of("TABLE", "orders", "EXPORTS", "in", "MOST", "1"));
    }

    @Test
    void placeholdersAndANamedDestinationComeFromTheConfiguration() throws SQLException {
        dlt4j("run", "shop.yaml").succeeded();

        assertThat(stored("configured.duckdb", "SELECT id FROM shop_dataset.orders"))
                .containsExactly("1");
        assertThat(dlt4j(
                                "query",
                                "--destination=duckdb",
                                "--dataset=shop_dataset",
                                "--format=csv",
                                "SELECT id FROM orders")
                        .succeeded())
                .isEqualTo("id\n1\n");
    }

    @Test
    void aMissingValueNamesItsLineAndWhereItWasLookedFor() {
        environment.remove("EXPORTS");

        assertThat(dlt4j("run", "shop.yaml").failed(2))
                .contains("shop.yaml, line 5", "the environment variable EXPORTS", "secrets.toml");
        assertThat(dlt4j("load", "in/orders.jsonl", "--destination=postgres").failed(2))
                .contains("DESTINATION__POSTGRES__CREDENTIALS");
    }

    @ParameterizedTest
    @ValueSource(strings = {"MOST", "EXPORTS"})
    void aValueThatWasFilledInIsInNoMessageOrStackTrace(String name) {
        environment.put(name, "CANARY123");

        assertThat(dlt4j("run", "shop.yaml", "--debug").err())
                .contains("${" + name + "}", "\tat ")
                .doesNotContain("CANARY123");
    }
}
