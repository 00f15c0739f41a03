package io.dlt4j.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.sql.SQLException;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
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
    void duckDbsFileMayBeInATable() throws IOException, SQLException {
        write(".dlt/secrets.toml", "[destination.duckdb.credentials]\ndatabase = 'other.duckdb'");

        dlt4j("run", "shop.yaml").succeeded();

        assertThat(stored("other.duckdb", "SELECT id FROM shop_dataset.orders")).containsExactly("1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            duckdb     | duckdb.credentials.query = {threads = "CANARY"}              | duckdb.credentials.query is not supported
            duckdb     | duckdb.database = "CANARY"                                   | duckdb.database in
            duckdb     | credentials = "CANARY"                                       | as destination.duckdb.credentials
            postgres   | postgres.credentials = {host = "localhost", user = "CANARY"} | credentials.user is not supported
            clickhouse | clickhouse.credentials = {host = "localhost", sslmode = 1}   | credentials.sslmode is not supported
            snowflake  | snowflake.warehouse = "CANARY"                               | snowflake.warehouse is not supported
            file:lake  | filesystem.layout = "CANARY"                                 | filesystem.layout is not supported
            """)
    void aSettingThatNothingReadsIsRefused(String destination, String setting, String words) throws IOException {
        write(".dlt/secrets.toml", "[destination]\n" + setting);

        assertThat(dlt4j("load", "in/orders.jsonl", "--destination", destination)
                        .failed(2))
                .contains(words)
                .doesNotContain("CANARY");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            duckdb    | destination.duckdb.create_indexes = false
            duckdb    | destination.credentials = "postgresql://me@localhost/shop"
            duckdb    | destination.credentials = {host = "localhost", database = "shop"}
            file:lake | destination.filesystem = {bucket_url = "elsewhere", layout = "{table_name}.{ext}"}
            file:lake | crm.destination.filesystem.layout = "{table_name}.{ext}"
            """)
    void settingsForDltAloneOrForAnotherPlaceDoNotStopALoad(String destination, String setting) throws IOException {
        write(".dlt/secrets.toml", setting);

        dlt4j("load", "in/orders.jsonl", "--destination", destination).succeeded();

        assertThat(dlt4j("query", "--destination", destination, "--format", "csv", "select id from orders order by id")
                        .succeeded())
                .isEqualTo("id\n1\n2\n");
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
