package io.dlt4j.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.dlt4j.Pipeline;
import io.dlt4j.Resource;
import io.dlt4j.destination.Destination;
import io.dlt4j.schema.Contract;
import io.dlt4j.schema.Naming;
import io.dlt4j.testkit.PostgresServer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.junit.jupiter.api.Test;

class ReportCommandTest extends CommandTest {
    private static final String DUCKDB = "duckdb:dlt4j.duckdb";
    private static final Contract QUARANTINE = Contract.EVOLVE.withDataType(Contract.Mode.QUARANTINE);

    @Test
    void countsAreThoseOfTheEngine() throws Exception {
        loadShop(DUCKDB);
        Document page = page();

        assertThat(page.select("#columns summary code").eachText())
                .containsExactly("orders", "orders__items", "stock", "visits");
        for (Element table : page.select("#columns details")) {
            for (Element row : table.select("tbody tr")) {
                assertThat(stored(
                                "select count(%s), printf('%%g%%%%', round(100 - 100 * count(%1$s) / count(*), 1)) from data.%s"
                                        .formatted(
                                                row.expectFirst("code").text(),
                                                table.expectFirst("summary code")
                                                        .text())))
                        .containsExactly(row.select(".number").text());
            }
        }
        assertThat(rows(page, "#table-0"))
                .containsSequence("total | bigint | 2 | 33.3%", "total__v_text variant | text | 1 | 66.7%");
        assertThat(page.select("#totals dd").eachText()).containsExactly("4", "9", "18", "2", "1", "2");
    }

    @Test
    void aLoadHasTheRowsThatStillCarryItsId() throws Exception {
        loadShop(DUCKDB);
        Document page = page();

        assertThat(page.select("#latest-loads tbody tr"))
                .extracting(
                        row -> row.select("td:nth-child(n+3):nth-child(-n+5)").text())
                .containsExactlyElementsOf(stored("""
                        select load_id, (select count(*) from data.visits where _dlt_load_id = load_id),
                            (select count(*) from data.orders where _dlt_load_id = load_id)
                                + (select count(*) from data.stock where _dlt_load_id = load_id)
                        from data._dlt_loads order by load_id desc"""));
        assertThat(page.select("#rows-chart .scale span").eachText()).containsExactly("4", "2", "0");
        assertThat(page.select("#rows-chart rect").eachAttr("height")).containsExactly("50%", "25%", "25%", "75%");
    }

    @Test
    void showsLinksChangesCursorsAndTheCausesOfRejections() {
        loadShop(DUCKDB);
        Document page = page();

        assertThat(page.select(".diagram > li > a .title").eachText())
                .containsExactly("orders merge", "stock replace", "visits append");
        assertThat(page.select(".diagram > li:first-child > ul a").eachAttr("title"))
                .containsExactly("orders__items");
        assertThat(page.select(".versions > li:first-child li").eachText())
                .containsExactlyInAnyOrder(
                        "new variant orders.total__v_text text",
                        "new column orders.coupon text",
                        "new type stock.level bigint → double");
        assertThat(rows(page, "#cursors")).containsExactly("shop | visits | seq | 5");
        assertThat(rows(page, "#rejected"))
                .containsExactly("visits | has a value that does not fit visits.seconds, which is bigint | 2");
    }

    @Test
    void postgresAndFilesGiveTheSameFiguresAndNoSecret() {
        loadShop(DUCKDB);
        String figures = "#totals, #tables, #columns, #cursors, #rejected, .versions ul, #rows-chart rect";
        String expected = page().select(figures).outerHtml();

        for (String url : List.of(PostgresServer.newDatabase().url().replace("@", ":CANARY@"), "file:lake")) {
            loadShop(url);
            Document page = page("--destination", url);
            assertThat(page.select(figures).outerHtml()).isEqualTo(expected);
            assertThat(page.html()).doesNotContain("CANARY", "127.0.0.1", folder.toString());
        }
    }

    @Test
    void ofTheStateOnlyCursorsAreShownAndALaterFormatIsRefused() throws Exception {
        builder("shop", DUCKDB)
                .build()
                .run(Resource.from("t", context -> {
                            context.state().put("incremental", Map.of("token", Map.of("last_value", "CANARY")));
                            return Stream.of(Map.of("n", 7));
                        })
                        .incremental("n"));
        Document page = page();

        assertThat(rows(page, "#cursors")).containsExactly("shop | t | n | 7");
        assertThat(page.html()).doesNotContain("CANARY");
        execute("update data._dlt_pipeline_state set state = '{\"x-dlt4j-format\":99}'");
        assertThat(dlt4j("report").failed(2)).contains("format 99");
    }

    @Test
    void markupStaysTextAndThePageFetchesNothing() {
        String markup = "\"'></title></style><img src=x onerror=y>&lt;${1}";
        String name = Naming.DUCK_CASE.name(markup);
        Pipeline pipeline = builder(markup, DUCKDB).naming(Naming.DUCK_CASE).build();
        pipeline.run(Resource.of(
                        markup,
                        List.of(
                                Map.of("c", markup, markup, 1, "l" + markup, List.of(1)),
                                Map.of("c", markup, markup, "x")))
                .incremental("c")
                .contract(QUARANTINE));
        Document page = page();

        assertThat(page.select("img, script, link, [src], [onerror], a:not([href^=#])"))
                .isEmpty();
        assertThat(page.expectFirst("style").data()).doesNotContain("url(", "@import");
        assertThat(page.expectFirst(".node").attr("title")).isEqualTo(name);
        assertThat(page.select("#table-0 th code").eachText()).contains(name);
        assertThat(rows(page, "#cursors")).containsExactly(String.join(" | ", markup, markup, "c", markup));
        assertThat(rows(page, "#rejected")).singleElement().asString().contains(name + "." + name);
    }

    @Test
    void countsEveryColumnOfWideAndOfManyTables() throws Exception {
        execute("create schema data; create table data.wide as select "
                + IntStream.range(0, 1100)
                        .mapToObj(n -> "if(range < %1$s, 1, null) as c%1$s".formatted(n))
                        .collect(Collectors.joining(", "))
                + " from range(1099);"
                + IntStream.range(10, 55)
                        .mapToObj(n -> "create table data.t%1$s as from range(%1$s);".formatted(n))
                        .collect(Collectors.joining()));
        Document page = page();

        assertThat(page.select("#columns tbody td:nth-child(3)"))
                .extracting(cell -> Integer.valueOf(cell.text().replace(",", "")))
                .containsExactlyElementsOf(IntStream.concat(IntStream.range(10, 55), IntStream.range(0, 1100))
                        .boxed()
                        .toList());
        assertThat(page.select("#table-45 .share").eachText())
                .startsWith("100%", ">99.9%", "99.8%")
                .endsWith("0.2%", "<0.1%", "0%");
    }

    @Test
    void thousandsOfLoadsShareBarsAndACopyOfATableAddsNoRows() throws Exception {
        builder("shop", DUCKDB).build().run(json("t", "{'n':1}"));
        execute("""
                delete from data._dlt_loads;
                insert into data._dlt_loads select (1700000000 + range * 60) || '.5', 'shop', 0,
                    to_timestamp(1700000000 + range * 60 + if(range = 4999, 8, 2)), 'h' from range(5001);
                insert into data.t (n, _dlt_load_id, _dlt_id) select 1, load_id, load_id from data._dlt_loads;
                create table data.copy as from data.t""");
        Document page = page();

        assertThat(page.select("#rows-chart .bar title").eachText())
                .hasSize(99)
                .startsWith("14 Nov 2023, 22:13 to 14 Nov 2023, 22:15, 3 loads: 3 appended, 0 merged or replaced")
                .last()
                .asString()
                .contains("51 loads: 51 appended");
        assertThat(page.select("#time-chart .bar title").last().text()).endsWith("7.5 s");
        assertThat(page.select("#latest-loads td:last-child").eachText())
                .hasSize(10)
                .startsWith("1.5 s", "7.5 s", "1.5 s");
    }

    @Test
    void theOldestListedVersionIsComparedWithTheOneBeforeIt() throws Exception {
        builder("shop", DUCKDB).build().run(json("t", "{'c1':1}"));
        execute("""
                insert into data._dlt_version select range, engine_version, inserted_at + to_seconds(range), schema_name,
                    version_hash, replace(schema, '"c1"', '"c' || range || '"') from data._dlt_version, range(2, 23)""");

        assertThat(page().select(".versions li li").eachText())
                .hasSize(40)
                .startsWith("new column t.c22 bigint")
                .endsWith("new column t.c3 bigint", "dropped column t.c2");
    }

    @Test
    void anEmptyDatasetHasAPageAndAMisspeltOneTheNearestName() throws Exception {
        assertThat(dlt4j("report").failed(2)).contains("no database");
        assertThat(folder).isEmptyDirectory();
        execute("create schema data");

        assertThat(page().select(".empty")).hasSize(6);
        assertThat(dlt4j("report", "--dataset", "dta").failed(2)).contains("\"dta\"", "data");
    }

    @Test
    void writesThePageOfAPipelineFileAndChangesNothingElse() throws Exception {
        records("job/t.jsonl", "{'id':1}");
        write("job/p.yaml", "pipeline: shop\ndestination: duckdb:s.duckdb\nresources: [{table: t, files: t.jsonl}]");
        dlt4j("run", "job/p.yaml").succeeded();
        byte[] database = Files.readAllBytes(folder.resolve("job/s.duckdb"));

        assertThat(dlt4j("report", "job/p.yaml").succeeded()).contains("dlt4j-report.html");
        assertThat(Jsoup.parse(folder.resolve("dlt4j-report.html"))
                        .expectFirst("h1")
                        .text())
                .isEqualTo("shop_dataset");
        assertThat(dlt4j("report", "job/p.yaml", "-o", "job/s.duckdb").failed(2))
                .contains(".html");
        assertThat(dlt4j("report", "job/p.yaml", "-o", "job/t.jsonl/r.html").failed(1))
                .contains("Cannot write job/t.jsonl/r.html");
        assertThat(folder.resolve("job/s.duckdb")).hasBinaryContent(database);
    }

    /** Two loads, of which the second overwrites an order and all stock, and has two visits rejected. */
    private void loadShop(String url) {
        Pipeline shop = builder("shop", url).build();
        shop.run(
                json("orders", "{'id':1,'total':5,'items':['a','b']} {'id':2,'total':6,'items':['c']}")
                        .merge("id"),
                json("stock", "{'level':1} {'level':2}").replace(),
                json("visits", "{'seq':1,'seconds':4} {'seq':2}").incremental("seq"));
        shop.run(
                json("orders", "{'id':2,'total':7,'coupon':'CANARY'} {'id':3,'total':'free'}")
                        .merge("id"),
                json("stock", "{'level':0.5}").replace(),
                json("visits", "{'seq':3,'seconds':'CANARY'} {'seq':4,'seconds':'a for CANARY, which is b'} {'seq':5}")
                        .incremental("seq")
                        .contract(QUARANTINE));
    }

    private Pipeline.Builder builder(String name, String url) {
        return Pipeline.builder(name)
                .destination(Destination.of(url, folder))
                .dataset("data")
                .workFolder(folder.resolve("work"));
    }

    private static Resource<?> json(String name, String records) {
        return Resource.json(name, records.replace('\'', '"').getBytes(StandardCharsets.UTF_8));
    }

    private void execute(String sql) throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:" + folder.resolve("dlt4j.duckdb"));
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    private Document page(String... flags) {
        return Jsoup.parse(dlt4j(Stream.concat(Stream.of("report", "--output=-"), Stream.of(flags))
                        .toArray(String[]::new))
                .succeeded());
    }

    private static List<String> rows(Document page, String section) {
        return page.select(section + " tbody tr").stream()
                .map(row -> String.join(" | ", row.children().eachText()))
                .toList();
    }
}
