package io.dlt4j.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dlt4j.Pipeline;
import io.dlt4j.dataset.Dataset;
import io.dlt4j.dataset.Relation;
import io.dlt4j.expression.Column;
import io.dlt4j.expression.Expressions;
import io.dlt4j.expression.NumberValue;
import io.dlt4j.expression.Table;
import io.dlt4j.expression.TextValue;
import io.dlt4j.schema.DataType;
import io.dlt4j.schema.SortOrder;
import io.dlt4j.testkit.PostgresServer;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.List;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What is particular to reading PostgreSQL. */
class PostgresDatasetTest {
    private final PostgresServer.Database database = PostgresServer.newDatabase();
    private final Dataset dataset = Dataset.of(Postgres.url(database.url()), "public");

    @AfterEach
    void close() {
        dataset.close();
    }

    @Test
    void readsTypesThatDlt4jLacksAsTextOrJson() {
        database.execute("""
                CREATE TYPE mood AS ENUM ('sad', 'glad');
                CREATE TABLE odd AS SELECT '00000000-0000-0000-0000-00000000000a'::uuid AS id, 'glad'::mood AS mood,
                  ARRAY[7] AS list, '{"a":1}'::json AS doc, 'infinity'::date AS never""");
        Table odd = dataset.table("odd").expr();

        assertThat(values(dataset.query("TABLE odd")))
                .containsExactly(new UUID(0, 10).toString(), "glad", "[7]", "{\"a\":1}", LocalDate.MAX);
        assertThat(values(dataset.query(odd.filter(odd.text("id").endsWith("0a"))
                        .select(
                                odd.text("mood").upper(),
                                odd.json("list").get(0).number(),
                                odd.json("doc").get("a").text()))))
                .containsExactly("GLAD", 7.0, "1");
    }

    @Test
    void givesANumericWithoutPrecisionTheDecimalThatHoldsItsValues() {
        database.execute(
                "CREATE TABLE t (fits numeric, wide numeric, nan numeric); INSERT INTO t VALUES (1, 1e39, 'NaN'), (0.000000000001234, 1, 1)");
        Relation table = dataset.table("t");
        Table t = table.expr();

        assertThat(table.columns())
                .extracting(Column::type)
                .containsExactly(DataType.decimal(38, 15), DataType.TEXT, DataType.TEXT);
        assertThat(values(table.orderBy("fits", SortOrder.DESC)))
                .containsExactly(new BigDecimal("1.000000000000000"), "1" + "0".repeat(39), "NaN");
        assertThat(dataset.query(t.aggregate(t.number("fits").sum())).scalar(BigDecimal.class))
                .isEqualTo("1.000000000001234");

        database.execute("INSERT INTO t (fits) VALUES (1e-20)");
        assertThatThrownBy(table::toArrow).hasMessageContainingAll("\"fits\" is no decimal(38,15)", "make it again");
        assertThat(dataset.table("t").fetch()).hasSize(3);
    }

    @Test
    void streamsAResultThatCouldNeverBeHeld() {
        try (Stream<Long> endless = dataset.query("SELECT generate_series(1, 1000000000000)").stream(Long.class)) {
            assertThat(endless.skip(5_000).findFirst()).contains(5_001L);
        }
    }

    @Test
    void takesAQuestionMarkAsAnOperatorWhereThereAreNoParameters() {
        assertThat(dataset.query("SELECT '{\"a\":1}'::jsonb ? 'a'").scalar(Boolean.class))
                .isTrue();
        assertThat(dataset.query("SELECT '{\"a\":1}'::jsonb ?? ?", "b").scalar(Boolean.class))
                .isFalse();
    }

    @Test
    void aViewMeansTheSameInASessionOfAnotherZone() throws SQLException {
        database.execute("CREATE TABLE t AS SELECT '2025-01-01 03:00Z'::timestamptz AS at");
        Table t = dataset.table("t").expr();
        dataset.createView("years", t.select(t.temporal("at").year()));

        try (Connection losAngeles = database.connect();
                ResultSet year = losAngeles.createStatement().executeQuery("TABLE years")) {
            assertThat(year.next()).isTrue();
            assertThat(year.getInt(1)).isEqualTo(2025);
        }
    }

    @Test
    void holdsNoTransactionBetweenQueriesAndReplacesAConnectionThatWasCut() {
        String others = " FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()";
        assertThat(dataset.query("SELECT 1").count()).isEqualTo(1);

        try (Dataset observer = Dataset.of(Postgres.url(database.url()), "public")) {
            assertThat(observer.query("SELECT state" + others).fetch(String.class))
                    .containsExactly("idle");
        }
        database.execute("SELECT pg_terminate_backend(pid, 10000)" + others);

        assertThat(dataset.query("SELECT 1").count()).isEqualTo(1);
    }

    @Test
    void keepsDigitsThatANumericGainsAfterItsRelationWasMade(@TempDir Path work) {
        database.execute("CREATE TABLE t (x numeric, y numeric(5,1)); INSERT INTO t VALUES (1, 2)");
        Relation table = dataset.table("t");
        Table t = table.expr();
        NumberValue x = t.number("x");
        dataset.createView("seen", t);
        database.execute("UPDATE t SET x = 1.2345");

        assertThat(values(table)).hasToString("[1.2345, 2.0]");
        assertThat(values(dataset.query(t.select(x.round(2), x.cast(x.type()), x.plus(1)))))
                .hasToString("[1.23, 1, 2.2345]");
        assertThat(dataset.query(t.select(x).unionAll(t.select(t.number("y").as("x"))))
                        .fetch(BigDecimal.class))
                .hasToString("[1.2345, 2.0]");
        assertThat(values(dataset.table("seen"))).hasToString("[1.2345, 2.0]");
        assertThat(values(dataset.createTable("stored", t))).hasToString("[1.2345, 2.0]");

        Pipeline.builder("copy")
                .destination(Postgres.url(database.url()))
                .dataset("public")
                .workFolder(work)
                .build()
                .run(table.toResource("loaded"));
        assertThat(values(dataset.query("SELECT x, x__v_text, y FROM loaded"))).hasToString("[null, 1.2345, 2.0]");
    }

    @Test
    void readsRegularExpressionsAsJavaDoes() {
        Table one = dataset.query("SELECT 1").expr();
        String text = "Ab-12 é٣.(x\nz";
        for (String regex : List.of(
                "[\\s\\W]",
                "[\\S]+",
                "[^\\D]",
                "\\x41b",
                Pattern.quote(".(x"),
                "(?m)x.^z",
                "(?ms)^z",
                "-.*?\\.",
                "^(.*?)\\d+.*$")) {
            assertThat(dataset.query(one.select(Expressions.literal(text).replaceMatches(regex, "_")))
                            .scalar(String.class))
                    .as(regex)
                    .isEqualTo(
                            Pattern.compile(regex, Pattern.DOTALL).matcher(text).replaceAll("_"));
        }
        TextValue cutShort = Expressions.literal(text).extractMatch("(.*?)-(\\d+)", 2);
        assertThatThrownBy(() -> dataset.query(one.select(cutShort)).fetch())
                .hasMessageContaining("extractMatch with both greedy and reluctant quantifiers");
    }

    @Test
    void givesTheUsualAnswerWhereTheServerHasItsOwn() {
        Table t = dataset.query(
                        "SELECT NULL::numeric(5,2) AS price, 0.1::real AS part, '[1,2]'::jsonb AS list, '{\"-1\":[7]}'::jsonb AS doc")
                .expr();

        assertThat(values(dataset.query(t.select(
                        t.number("price").orElse(0).cast(DataType.TEXT),
                        t.number("part").cast(DataType.decimal(11, 10)),
                        Expressions.literal(-1000).exp(),
                        t.json("list").get("-1").text(),
                        t.json("doc").get("-1").get(0).text()))))
                .hasToString("[0.00, 0.1000000015, 0.0, null, 7]");
    }

    private static List<Object> values(Relation relation) {
        return relation.fetch().get(0).values();
    }
}
