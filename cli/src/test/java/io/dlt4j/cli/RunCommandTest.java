package io.dlt4j.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunCommandTest extends CommandTest {
    private static final String HEAD = """
            pipeline: shop
            dataset: raw
            resources:
              - table: t
                files: t.jsonl
            """;

    @Test
    void runsTheManualsExampleFromTheFilesFolder() throws Exception {
        String manual = Files.readString(Path.of("../docs/pipeline-file.md"));
        write("jobs/shop.yaml", manual.split("```(yaml)?", -1)[1]);
        write("jobs/exports/orders-1.jsonl", Files.readString(Path.of("../samples/data/orders.jsonl")));

        dlt4j("run", "jobs/shop.yaml").succeeded();
        dlt4j("run", "jobs/shop.yaml").succeeded();

        assertThat(
                        stored(
                                "jobs/shop.duckdb",
                                "select count(*), sum(total), (select sum(price * quantity) from raw.orders__items) from raw.orders"))
                .containsExactly("20 1150.00 1150.00");
    }

    @Test
    void flagsOverrideTheFileAndStartFromTheWorkingFolder() throws Exception {
        write("jobs/p.yaml", HEAD + "destination: duckdb:other.duckdb\nlimits: {max_depth: 1}\nnaming: direct");
        records("jobs/t.jsonl", "{'a':{'bC':{'d':1}}}");

        assertThat(dlt4j("run", "jobs/p.yaml").failed(1)).contains("maxDepth");
        dlt4j("run", "jobs/p.yaml", "--max-depth", "9", "--dataset", "mine", "--destination", "duckdb:dlt4j.duckdb")
                .succeeded();
        assertThat(stored("select a__bC__d from mine.t")).containsExactly("1");
    }

    @Test
    void checkpointsCommitOnTheWay() throws Exception {
        records("a.jsonl", "{'id':1}");
        records("b.jsonl", "{'id':");
        String file = "pipeline: p\nresources: [{table: t, files: '*.jsonl'}]\ncheckpoints: ";

        write("p.yaml", file + "1000");
        assertThat(dlt4j("run", "p.yaml").failed(2)).contains("line 3", "1000000 rows or 10 minutes");
        write("p.yaml", file + "1 file, or 1,000 Rows");
        assertThat(dlt4j("run", "p.yaml").failed(1)).contains("had committed 1 checkpoint");
        records("b.jsonl", "{'id':2}");
        dlt4j("run", "p.yaml").succeeded();

        assertThat(stored("select id from p_dataset.t")).containsExactly("1", "2");
    }

    @Test
    void columnHintsShapeTheTables() throws Exception {
        run("""
                max_table_nesting: 0
                columns:
                  no: {data_type: bigint, precision: 16, nullable: false}
                  007: {data_type: decimal, precision: 5, scale: 1}
                  seen: {data_type: timestamp, timezone: false}
                """, "{'no':1,'007':2,'seen':'2025-01-01T00:00:00','tags':[1]}");

        assertThat(
                        stored(
                                "select column_name, data_type, is_nullable from duckdb_columns() where table_name = 't' and column_name not like '_dlt%'"))
                .containsExactlyInAnyOrder(
                        "no SMALLINT false", "_007 DECIMAL(5,1) true", "seen TIMESTAMP true", "tags JSON true");
    }

    @Test
    void mergeHintsChooseAndDeleteRows() throws Exception {
        String hints = """
                write_disposition: merge
                primary_key: id
                merge_key: [day]
                columns: {seq: {dedup_sort: desc}, gone: {hard_delete: true}}
                """;
        run(hints, "{'id':1,'day':1,'seq':1}", "{'id':2,'day':2,'seq':1}", "{'id':3,'day':3,'seq':1}");
        run(hints, "{'id':4,'day':1,'seq':9}", "{'id':4,'day':1,'seq':5}", "{'id':2,'day':4,'seq':2,'gone':true}");

        assertThat(stored("select id, seq from raw.t order by id")).containsExactly("3 1", "4 9");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            incremental: {cursor_path: c, initial_value: 007, end_value: 009, on_cursor_value_missing: exclude}        | 2 3
            incremental: {cursor_path: c, initial_value: 007, last_value_func: min, on_cursor_value_missing: include}  | 1 2 5
            limit: 2                                                                                                   | 1 2
            """)
    void cursorsAndLimitsChooseRecords(String hints, String ids) throws Exception {
        run("", "{'id':0}");
        run(hints, "{'id':1,'c':'006'}", "{'id':2,'c':'007'}", "{'id':3,'c':'008'}", "{'id':4,'c':'009'}", "{'id':5}");
        assertThat(String.join(" ", stored("select id from raw.t where id > 0 order by id")))
                .isEqualTo(ids);
    }

    @Test
    void anOrderedCursorMovesUnderALimit() throws Exception {
        String hints = "incremental: {cursor_path: id, row_order: asc}\nlimit: 2";
        run(hints, "{'id':1}", "{'id':2}", "{'id':3}");
        run(hints, "{'id':1}", "{'id':2}", "{'id':3}");
        assertThat(stored("select id from raw.t order by id")).containsExactly("1", "2", "3");
    }

    @Test
    void aContractIsOneModeOrOneForEachKindOfChange() throws Exception {
        run("", "{'id':1}");
        assertThat(run("schema_contract: {columns: discard_value}", "{'id':2,'more':1}"))
                .contains("1 value of t discarded");
        assertThat(run("schema_contract: quarantine", "{'id':'x'}")).contains("1 record of t quarantined");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            primary_keys: [id]                                  | Unknown key "primary_keys". Did you mean "primary_key"?
            incremental: {cursor_path: a, lags: 1}              | Did you mean "lag"?
            table: again                                        | "table" is given twice
            write_disposition: upsert                           | Choose from: append, replace, merge.
            primary_key: {id: 1}                                | primary_key must be a single value
            primary_key: []                                     | is an empty list
            primary_key:                                        | primary_key has no value
            primary_key: !id a                                  | Put the value in quotes
            max_table_nesting: two                              | must be a whole number
            max_table_nesting: -1                               | cannot be negative
            incremental: updatedAt                              | incremental must be a mapping
            incremental: {lag: 1}                               | needs the key "cursor_path"
            columns: {a: {nullable: no}}                        | must be true or false
            columns: {a: {scale: 2}}                            | needs the key "data_type"
            columns: {a: {data_type: decimal, precision: 9}}    | needs the key "scale"
            columns: {a: {data_type: bigint, precision: 7}}     | There is no bigint with precision 7
            nested_hints: {items: {column: {}}}                 | Did you mean "columns"?
            name: *CANARY                                       | not valid YAML
            name: postgresql://me:CANARY@host: x                | not valid YAML
            name:\u00A0orders                                   | no-break space
            incremental: {key:CANARY}                           | Unknown key "key:…"
            """)
    void aMistakeNamesItsFileAndLine(String line, String message) throws IOException {
        write("p.yaml", HEAD + line.indent(4));
        assertThat(dlt4j("run", "p.yaml", "--debug").err()).doesNotContain("CANARY");
        assertThat(dlt4j("run", "p.yaml").failed(2)).contains("p.yaml, line 6: ", message);
    }

    @Test
    void twoResourcesOfOneTableNeedNames() throws Exception {
        records("t.jsonl", "{'id':1}");
        records("u.jsonl", "{'id':2}");
        write("p.yaml", HEAD + "  - {table: t, files: [u.jsonl]}");
        assertThat(dlt4j("run", "p.yaml").failed(2)).contains("line 6: Two resources are called \"t\"");

        write("p.yaml", HEAD + "  - {table: t, files: [u.jsonl], name: u}");
        dlt4j("run", "p.yaml").succeeded();
        assertThat(stored("select id from raw.t order by id")).containsExactly("1", "2");
    }

    private String run(String hints, String... lines) throws IOException {
        write("p.yaml", HEAD + hints.indent(4));
        records("t.jsonl", lines);
        return dlt4j("run", "p.yaml").succeeded();
    }
}
