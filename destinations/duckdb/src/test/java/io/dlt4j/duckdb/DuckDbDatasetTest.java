package io.dlt4j.duckdb;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dlt4j.Pipeline;
import io.dlt4j.Resource;
import io.dlt4j.dataset.DataFrames;
import io.dlt4j.dataset.Dataset;
import io.dlt4j.dataset.Relation;
import io.dlt4j.dataset.Row;
import io.dlt4j.expression.Column;
import io.dlt4j.expression.Expressions;
import io.dlt4j.expression.NumberValue;
import io.dlt4j.expression.Table;
import io.dlt4j.expression.Window;
import io.dlt4j.schema.DataType;
import io.dlt4j.schema.TableSchema;
import io.dlt4j.testkit.ChildJvm;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.dflib.DataFrame;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What is particular to reading a DuckDB file. */
class DuckDbDatasetTest {
    @TempDir
    private Path folder;

    private Path file;
    private Pipeline pipeline;

    @BeforeEach
    void load() {
        file = folder.resolve("shop.duckdb");
        // Named like its file, which makes "shop"."items" ambiguous.
        pipeline = Pipeline.builder("shop")
                .destination(DuckDb.file(file))
                .dataset("shop")
                .workFolder(folder.resolve("work"))
                .build();
        pipeline.run(Resource.of("items", List.of(Map.of("n", 1), Map.of("n", 2))));
    }

    @Test
    void createsNoFileToRead() {
        Path missing = folder.resolve("new/missing.duckdb");

        try (Dataset dataset = Dataset.of(DuckDb.file(missing), "data")) {
            assertThat(dataset.rowCounts()).isEmpty();
            assertThatThrownBy(() -> dataset.query("SELECT 1"))
                    .hasMessageContaining("There is no database at duckdb:" + missing);
        }
        assertThat(missing.getParent()).doesNotExist();
    }

    @Test
    void seesALoadThatCameAfterItWasOpened() {
        Pipeline later = Pipeline.builder("later")
                .destination(DuckDb.file(folder.resolve("later.duckdb")))
                .workFolder(folder.resolve("work"))
                .build();

        try (Dataset dataset = Dataset.of(later)) {
            assertThat(dataset.tables()).isEmpty();
            later.run(Resource.of("items", List.of(Map.of("n", 1))));
            assertThat(dataset.rowCounts()).isEqualTo(Map.of("items", 1L));
        }
    }

    @Test
    void sharesAFileWithAnotherProcessThatReads() throws Exception {
        byte[] before = Files.readAllBytes(file);

        try (Dataset dataset = Dataset.readOnly(DuckDb.file(file), "shop")) {
            assertThat(dataset.schema()).extracting(TableSchema::resources).containsExactly(List.of("items"));
            Process other = ChildJvm.of(Counter.class, folder, file.toString()).start();
            assertThat(new String(other.getInputStream().readAllBytes(), UTF_8)).isEqualTo("{items=2}\n");
            assertThat(other.waitFor()).isZero();
            assertThatThrownBy(() -> pipeline.run(Resource.of("items", List.of(Map.of("n", 3)))))
                    .hasMessageContaining("open read-only");
        }
        assertThat(file).hasBinaryContent(before);
    }

    static final class Counter {
        public static void main(String[] arguments) {
            try (Dataset dataset = Dataset.readOnly(DuckDb.file(arguments[0]), "shop")) {
                System.out.println(dataset.rowCounts());
            }
        }
    }

    @Test
    void aHugeIntegerIsADecimalUnlessItHasThirtyNineDigits() {
        String widest = "9".repeat(38);
        String beyond = "-1" + "0".repeat(38);
        String unsigned = "3" + "0".repeat(38);
        try (Dataset dataset = Dataset.of(pipeline)) {
            dataset.sql()
                    .execute("CREATE TABLE huge AS SELECT '" + widest + "'::HUGEINT AS widest, '" + beyond
                            + "'::HUGEINT AS beyond, '" + unsigned + "'::UHUGEINT AS unsigned");

            for (Relation all : List.of(dataset.table("huge"), dataset.query("FROM huge WHERE widest > ?", 0))) {
                assertThat(all.fetch().get(0).values()).containsExactly(new BigDecimal(widest), beyond, unsigned);
            }
            assertThatThrownBy(() -> dataset.query("SELECT widest * widest FROM huge"))
                    .hasMessageContaining("Overflow");
        }
    }

    @Test
    void readsTypesThatDlt4jLacksWithoutLoss() {
        try (Dataset dataset = Dataset.of(pipeline)) {
            dataset.sql().execute("""
                    CREATE TABLE odd AS SELECT 18446744073709551615::UBIGINT AS big, 'b'::ENUM('a', 'b') AS choice,
                      [{'k': 1}] AS nested, INTERVAL 3 DAY AS span, 'infinity'::DATE AS never, '-infinity'::TIMESTAMPTZ AS always,
                      '2020-01-01 00:00:00.123456789'::TIMESTAMP_NS AS fine, '2020-01-01'::TIMESTAMP_S AS coarse""");
            Table odd = dataset.table("odd").expr();

            for (Relation all : List.of(dataset.query(odd), dataset.query("FROM odd"))) {
                assertThat(all.fetch().get(0).values())
                        .containsExactly(
                                new BigDecimal("18446744073709551615"),
                                "b",
                                "[{\"k\":1}]",
                                "3 days",
                                LocalDate.MAX,
                                Instant.MIN,
                                LocalDateTime.parse("2020-01-01T00:00:00.123456789"),
                                LocalDateTime.parse("2020-01-01T00:00"));
            }
            assertThat(dataset.query(odd.select(
                                    odd.text("choice").upper(),
                                    odd.json("nested").path("[0].k").number()))
                            .fetch()
                            .get(0)
                            .values())
                    .containsExactly("B", 1.0);
        }
    }

    @Test
    void runsQueriesThatHaveTheirColumnsOnlyOnceTheyStart() {
        try (Dataset dataset = Dataset.of(pipeline)) {
            assertThat(dataset.query("PIVOT (SELECT n FROM items) ON n USING count(*)")
                            .columns())
                    .extracting(Column::name)
                    .containsExactly("1", "2");
            assertThat(dataset.query("SELECT ? AS a, 2 AS a", "x")
                            .fetch()
                            .get(0)
                            .values())
                    .containsExactly("x", 2L);
            assertThat(dataset.query("EXPLAIN SELECT * FROM items").toText()).contains("physical_plan");
        }
    }

    @Test
    void keepsZeroCharactersInConstants() {
        try (Dataset dataset = Dataset.of(pipeline)) {
            Table one = dataset.table("items").expr().limit(1);

            assertThat(dataset.query(one.select(Expressions.literal("a\0'b"))).scalar(String.class))
                    .isEqualTo("a\0'b");
        }
    }

    @Test
    void refusesATableOfAnotherFile() {
        try (Dataset here = Dataset.of(pipeline);
                Dataset there = Dataset.of(DuckDb.file(folder.resolve("other.duckdb")), "shop")) {
            there.sql().execute("CREATE TABLE items AS SELECT 9 AS n");

            assertThatThrownBy(() -> here.query(there.table("items").expr()).fetch())
                    .hasMessageContainingAll("other.duckdb", "toResource");
        }
    }

    @Test
    void iteratesTwoHundredMillionRowsInFlatMemory() {
        List<Long> resident = new ArrayList<>();

        try (Dataset dataset = Dataset.of(pipeline)) {
            dataset.query("FROM range(200000000)").forEachBatch(1_000_000, batch -> resident.add(residentMegabytes()));
        }

        // All rows would take 1,600 MB.
        assertThat(resident).hasSize(200);
        assertThat(Collections.max(resident)).isLessThan(resident.get(0) + 200);
        assertThat(resident.get(0)).isLessThan(residentMegabytes() + 400);
    }

    @Test
    void movesRowsThroughADataFrame() {
        try (Dataset dataset = Dataset.of(pipeline)) {
            DataFrame frame = DataFrames.of(dataset.query(
                    "SELECT n, nullif(n, 1) / 4 AS part, DATE '2024-02-29' AS day FROM items ORDER BY n"));
            pipeline.run(DataFrames.toResource("framed", frame));

            assertThat(frame.getColumn("n").toList()).containsExactly(1L, 2L);
            assertThat(dataset.table("framed")
                            .select("n", "part", "day")
                            .orderBy("n")
                            .fetch())
                    .hasToString("[{n=1, part=null, day=2024-02-29}, {n=2, part=0.5, day=2024-02-29}]");
            assertThat(dataset.table("framed").columns()).contains(new Column("day", DataType.DATE));
        }
    }

    @Test
    void multipliesNarrowDecimalsPastEighteenDigits() {
        try (Dataset dataset = Dataset.of(pipeline)) {
            dataset.sql().execute("""
                    CREATE TABLE money AS SELECT i, if(i = 299999, 9999999999999.99, 1)::DECIMAL(15,2) AS amount
                    FROM range(300000) r(i)""");
            Table money = dataset.table("money").expr();
            NumberValue square =
                    money.number("amount").times(money.number("amount")).as("square");
            BigDecimal greatest = new BigDecimal("9999999999999.99").pow(2);

            for (Table squares : List.of(
                    money.select(square),
                    money.aggregate(square.max()),
                    money.groupBy("i").aggregate(square.sum()),
                    money.select(square).orderBy(square),
                    dataset.createView("squares", money.select(square)).expr())) {
                assertThat(dataset.query(squares).fetch())
                        .anyMatch(row -> row.values().contains(greatest));
            }
            assertThatThrownBy(() -> dataset.query(
                                    money.aggregate(square.times(square).sum()))
                            .fetch())
                    .hasMessageContaining("Overflow");
        }
    }

    @Test
    void loadsAnInfiniteDateAsItsName() {
        try (Dataset dataset = Dataset.of(pipeline)) {
            pipeline.run(dataset.query("""
                    SELECT n, x::DATE AS day, x::TIMESTAMPTZ AS moment
                    FROM (VALUES (1, 'infinity'), (2, '-infinity'), (3, '2024-02-29')) AS v (n, x)""").toResource("ends"));

            assertThat(dataset.query("SELECT day, day__v_text, moment, moment__v_text FROM ends ORDER BY n")
                            .fetch())
                    .map(row -> row.values().toString())
                    .containsExactly(
                            "[null, infinity, null, infinity]",
                            "[null, -infinity, null, -infinity]",
                            "[2024-02-29, null, 2024-02-29T00:00:00Z, null]");
        }
    }

    @Test
    void refusesAStatementWithFewerValuesThanParameters() {
        try (Dataset dataset = Dataset.of(pipeline)) {
            assertThatThrownBy(() -> dataset.sql().execute("UPDATE items SET n = ? + ?", 1))
                    .hasMessageContaining("2 parameter(s), and 1 value(s)");
            assertThatThrownBy(() -> dataset.query("SELECT n FROM items WHERE n = ?"))
                    .hasMessageContaining("1 parameter(s), and 0 value(s)");
            assertThat(dataset.table("items").select("n").fetch(Long.class)).containsExactly(1L, 2L);
        }
    }

    @Test
    void refusesAJavaTypeThatWouldMakeAnotherValue() {
        try (Dataset dataset = Dataset.of(pipeline)) {
            Map.of("''", long.class, "'null'::JSON", int.class, "9007199254740993", Double.class, "1e300", Float.class)
                    .forEach((value, type) -> assertThatThrownBy(
                                    () -> dataset.query("SELECT " + value).scalar(type))
                            .hasMessageContaining("does not fit a Java " + type.getSimpleName()));
            assertThat(dataset.query("SELECT 19.99").scalar(Double.class)).isEqualTo(19.99);
        }
    }

    @Test
    void keepsRowsWithOrWithoutAPartnerByKeyNames() {
        try (Dataset dataset = Dataset.of(pipeline)) {
            Table items = dataset.table("items").expr().select("n");
            Table large = items.filter(items.number("n").gt(1));

            assertThat(dataset.query(items.semiJoin(large, "n")).fetch(Long.class))
                    .containsExactly(2L);
            assertThat(dataset.query(items.antiJoin(large, "n")).fetch(Long.class))
                    .containsExactly(1L);
        }
    }

    @Test
    void worksOnTheResultOfNullIfInItsStatedType() {
        try (Dataset dataset = Dataset.of(pipeline)) {
            Table small = dataset.query("SELECT 2000000000::INTEGER AS n").expr();

            assertThat(dataset.query(small.select(small.number("n").nullIf(0.5).times(2)))
                            .scalar(Double.class))
                    .isEqualTo(4e9);
        }
    }

    @Test
    void makesAViewInADatasetThatIsNamedLikeItsFile() {
        try (Dataset dataset = Dataset.of(pipeline);
                Dataset main = Dataset.of(DuckDb.file(file), "main")) {
            main.sql().execute("CREATE TABLE items AS SELECT 9 AS n");
            dataset.createView("seen", dataset.table("items").select("n").expr());

            assertThat(main.query("FROM shop.shop.seen").fetch(Long.class)).containsExactly(1L, 2L);
        }
    }

    private static long residentMegabytes() {
        try (Stream<String> status = Files.lines(Path.of("/proc/self/status"))) {
            return Long.parseLong(status.filter(line -> line.startsWith("VmRSS"))
                            .findFirst()
                            .orElseThrow()
                            .replaceAll("\\D", ""))
                    >> 10;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Test
    void comparesAndAveragesDecimalsThatNoOneTypeHolds() {
        String most = "9".repeat(38);
        try (Dataset dataset = Dataset.of(pipeline)) {
            Table t = dataset.query("SELECT a::DECIMAL(38,0) AS a, b::DECIMAL(38,30) AS b, n::BIGINT AS n FROM (VALUES"
                            + " ('" + most + "', '0.1', 1e15), ('" + most
                            + "', '0.2', 0), ('-1', '-1.5', -2), ('2', '2', 2), (NULL, '1', NULL)) v (a, b, n)")
                    .expr();
            NumberValue a = t.number("a");
            NumberValue b = t.number("b");
            Table compared = t.select(
                    a.gt(b).as("gt"),
                    a.isSameAs(b).as("same"),
                    b.between(t.number("n"), a).as("between"),
                    a.in(new BigDecimal("1.5"), -1).as("in"));

            assertThat(dataset.query(compared).fetch())
                    .map(row -> row.values().toString())
                    .containsExactly(
                            "[true, false, false, false]",
                            "[true, false, true, false]",
                            "[true, false, true, true]",
                            "[false, true, true, false]",
                            "[null, false, null, null]");
            assertThat(dataset.query(t.select(
                                    a.in(t.select("b")).as("in"),
                                    b.in(t.select("a")).as("among_null")))
                            .fetch())
                    .map(row -> row.values().toString())
                    .containsExactly("[false, null]", "[false, null]", "[false, null]", "[true, true]", "[null, null]");
            Table near = dataset.query("SELECT 2.25::DECIMAL(38,30) AS b").expr();
            assertThat(dataset.query(t.filter(a.in(near)).aggregate(a.count())).scalar(Long.class))
                    .isZero();
            assertThat(dataset.query(t.filter(a.lt(0))
                                    .select(b.orElse(a).as("either"), a.least(b).as("least")))
                            .fetch())
                    .flatMap(Row::values)
                    .allSatisfy(value -> assertThat((BigDecimal) value).isEqualByComparingTo("-1.5"))
                    .hasSize(2);
            assertThat(dataset.query(t.aggregate(a.mean())).scalar(Double.class))
                    .isEqualTo(5e37);
            assertThat(dataset.query(t.select(
                                    a.mean().where(a.lt(3)).over(Window.all()).as("mean")))
                            .fetch(Double.class))
                    .containsOnly(0.5);
        }
    }
}
