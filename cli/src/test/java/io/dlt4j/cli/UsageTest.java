package io.dlt4j.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UsageTest extends CommandTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            lod a.json                                                      | Did you mean "load"?
            load                                                            | SOURCE
            load a.json --tabel t                                           | Did you mean "--table"
            load a.json --write-disposition merg                            | Did you mean "merge"?
            load a.json --write-disposition replace --merge-strategy upsert | needs --write-disposition merge
            load a.json --max-depth 0                                       | at least 1
            load shop.yaml                                                  | use dlt4j run shop.yaml
            init shop.yaml                                                  | use dlt4j run shop.yaml
            query shop.yaml                                                 | Give a query
            load a.json b.json                                              | Name it with --table
            load a.json --destination duckbd:a                              | Did you mean "duckdb"?
            load ftp://localhost/a.json?key=CANARY                          | Cannot read from ftp:// URLs
            query --format xml select                                       | Choose from: table, csv, jsonl.
            query select 1                                                  | Put one that has spaces in quotes.
            run shop.yaml                                                   | There is no pipeline file
            schema --destinaton=postgresql://me:CANARY@localhost/shop       | Did you mean "--destination"?
            schema postgresql://me:CANARY@localhost/shop                    | Too many arguments
            schema --format postgresql://me:CANARY@localhost/shop           | --format
            schema --destination postgrsql://me:CANARY@localhost/shop       | postgrsql
            """)
    void wrongUsageGetsItsRemedyAndNeverEchoesASecret(String arguments, String remedy) {
        assertThat(dlt4j(arguments.split(" ")).failed(2)).contains(remedy).doesNotContain("CANARY");
        assertThat(folder).isEmptyDirectory();
    }

    @ParameterizedTest
    @ValueSource(strings = {"duckdb:shop.duckdb", "file:lake"})
    void everyCommandThatNeedsADatasetSuggestsTheNearest(String destination) throws IOException {
        write("shop.yaml", "{pipeline: shop, dataset: raw, resources: [{table: t, files: t.jsonl}]}");
        records("t.jsonl", "{'id':1}");
        dlt4j("run", "shop.yaml", "--destination", destination).succeeded();

        for (String command :
                List.of("schema", "report", "shell", "status", "status shop.yaml", "drop t", "abandon t")) {
            assertThat(dlt4j((command + " --dataset rwa --destination " + destination).split(" "))
                            .failed(2))
                    .contains("Did you mean \"raw\"?");
        }
    }

    @Test
    void noCommandIsWrongUsage() {
        assertThat(dlt4j().failed(2)).contains("dlt4j --help");
    }

    @Test
    void helpAndVersionAreResults() {
        assertThat(dlt4j("--version").succeeded()).matches("dlt4j \\d+\\.\\d+\\.\\d+\\S*\\R");
        assertThat(dlt4j("--help").succeeded()).contains("load", "run", "query", "schema");
        assertThat(dlt4j("help", "drop").succeeded()).startsWith("Usage: dlt4j drop");
        assertThat(dlt4j("load", "--help").succeeded()).contains("delete-insert, upsert, insert-only, scd2");
    }

    @Test
    void onlyDebugPrintsAStackTrace() {
        assertThat(dlt4j("run", "shop.yaml", "--debug").err()).contains("\tat io.dlt4j.");
        assertThat(dlt4j("--debug", "run", "shop.yaml").err()).contains("\tat io.dlt4j.");
    }
}
