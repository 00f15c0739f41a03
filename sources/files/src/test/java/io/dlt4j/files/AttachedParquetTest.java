package io.dlt4j.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dlt4j.DltException;
import io.dlt4j.LoadInfo;
import io.dlt4j.LoadListener;
import io.dlt4j.Pipeline;
import io.dlt4j.Preview;
import io.dlt4j.Resource;
import io.dlt4j.schema.Contract;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;

/** A large, plain Parquet file goes to DuckDB as it is, with the result that decoding it would have had. */
class AttachedParquetTest extends Loading {
    private static final String ROWS = """
            SELECT range AS "Order Id", range::SMALLINT AS small, nullif(range % 3, 0)::FLOAT / 3 AS third,
              (range / 4)::DECIMAL(20, 2) AS price, repeat(md5(range::VARCHAR), 8) || chr(0) AS "te""xt",
              range % 2 = 0 AS even, DATE '2020-01-01' + range::INT AS day, to_timestamp(range) AS instant,
              make_timestamp(range) AS local, encode(range::VARCHAR) AS bytes
            FROM range(5000)""";

    private final List<Long> attachedFiles = new ArrayList<>();
    private final List<Long> loadedRows = new ArrayList<>();

    @Override
    Pipeline.Builder pipeline() {
        return super.pipeline().listener(new LoadListener() {
            @Override
            public void phaseStarted(Phase phase) {
                if (phase == Phase.NORMALIZE) {
                    attachedFiles.add(
                            (long) FileUtils.listFiles(folder.resolve("work").toFile(), new String[] {"parquet"}, true)
                                    .size());
                }
            }

            @Override
            public void rowsLoaded(String table, long rows, long total) {
                loadedRows.add(rows);
            }
        });
    }

    @Test
    void theTableIsTheOneThatBatchesGive() throws Exception {
        parquet("a.parquet", ROWS);
        parquet("b [1].parquet", ROWS);

        LoadInfo info = load(files("*.parquet"));
        assertThat(loadedRows).containsExactly(0L, 10_000L);
        load(files("*.parquet").resource("decoded").primaryKey("Order Id"));

        assertThat(attachedFiles).containsExactly(2L, 0L);
        assertThat(info.tables().get(0).rows()).isEqualTo(10_000);
        assertThat(rows()).isEqualTo(query("SELECT * EXCLUDE (_dlt_id, _dlt_load_id) FROM raw.decoded"));
        assertThat(query("SELECT column_name, column_type FROM (DESCRIBE raw.t)"))
                .isEqualTo(query("SELECT column_name, column_type FROM (DESCRIBE raw.decoded)"));
        assertThat(
                        query(
                                "SELECT count(DISTINCT _dlt_id), list(DISTINCT length(_dlt_id)), list(DISTINCT _dlt_load_id) FROM raw.t"))
                .containsExactly("10000|[14]|[" + info.loadId() + "]");
    }

    @Test
    void aValueThatNeedsAVariantGetsIt() throws Exception {
        load(parquet(
                "a.parquet", "SELECT * REPLACE (if(small = 4321, DATE 'infinity', day) AS day) FROM (" + ROWS + ")"));

        assertThat(query("SELECT small, day, day__v_text FROM raw.t WHERE day__v_text IS NOT NULL"))
                .containsExactly("4321|null|infinity");
    }

    @Test
    void aContractStillSeesEachRow() throws Exception {
        load(Resource.of("t", List.of(Map.of("Order Id", -1))));
        Resource<?> file = parquet("a.parquet", ROWS).resource("t");

        assertThatThrownBy(() -> load(file.contract(Contract.of(Contract.Mode.FREEZE))))
                .hasMessageContaining("record 1 of")
                .hasMessageContaining("needs the new column");
        assertThat(attachedFiles).endsWith(1L);
        assertThat(rows()).containsExactly("-1");
    }

    @Test
    void theFileSharesATableWithRecordsOfAnotherType() throws Exception {
        pipeline()
                .build()
                .run(
                        parquet("a.parquet", ROWS).resource("t"),
                        Resource.of("more", List.of(Map.of("Order Id", 0.5))).table("t"));

        assertThat(attachedFiles).containsExactly(1L);
        assertThat(query("SELECT count(*), sum(order_id), any_value(typeof(order_id)) FROM raw.t"))
                .containsExactly("5001|12497500.5|DOUBLE");
    }

    @Test
    void aPackageIsResumedWithoutItsSourceIntoATableThatHasChangedSince() throws Exception {
        FileSet file = parquet("a.parquet", ROWS);
        load(Resource.of("t", List.of(Map.of("Order Id", -1))));
        execute("CREATE UNIQUE INDEX once ON raw.t (_dlt_load_id)");
        assertThatThrownBy(() -> load(file)).isInstanceOf(DltException.class);
        execute("DROP INDEX raw.once");
        Files.delete(folder.resolve("a.parquet"));
        pipeline().workFolder(folder.resolve("other")).build().run(Resource.of("t", List.of(Map.of("Order Id", 0.5))));

        assertThat(pipeline().build().resume()).isPresent();

        assertThat(query("SELECT count(*), sum(order_id), count(price) FROM raw.t"))
                .containsExactly("5002|12497499.5|5000");
    }

    @Test
    void aFileThatIsRewrittenBeforeTheCommitIsRefused() throws Exception {
        Resource<?> file = parquet("a.parquet", ROWS).resource("t");
        parquet("b.parquet", "SELECT * REPLACE (small / 2 AS small) FROM (" + ROWS + ")");
        byte[] other = Files.readAllBytes(folder.resolve("b.parquet"));
        Resource<?> later = Resource.of("later", List.of(Map.of("id", 1))).map(record -> {
            write("a.parquet", other);
            return record;
        });

        assertThatThrownBy(() -> pipeline().threads(1).build().run(file, later))
                .hasMessageContaining("a.parquet changed while it was being loaded");
        assertThat(columns()).isEmpty();
    }

    @Test
    void aPreviewShowsItsRows() throws Exception {
        Preview.Table table = pipeline()
                .build()
                .preview(2, parquet("a.parquet", ROWS).resource("t"))
                .tables()
                .get(0);

        assertThat(table.counts().rows()).isEqualTo(5000);
        assertThat(table.firstRows())
                .extracting(row -> row.get("price").toString())
                .containsExactly("0.00", "0.25");
    }

    @Test
    void damageInTheMiddleIsBlamedOnTheFile() throws Exception {
        FileSet file = parquet("a.parquet", ROWS);
        byte[] bytes = Files.readAllBytes(folder.resolve("a.parquet"));
        Arrays.fill(bytes, bytes.length / 2, bytes.length / 2 + 1000, (byte) 0xff);
        write("a.parquet", bytes);

        assertThat(refusal(file)).contains("Cannot read a.parquet as Parquet", "Nothing was loaded");
        assertThat(attachedFiles).containsExactly(1L);
    }
}
