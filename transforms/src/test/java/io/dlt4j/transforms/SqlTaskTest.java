package io.dlt4j.transforms;

import static io.dlt4j.transforms.Fetched.rows;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import io.dlt4j.DltException;
import io.dlt4j.embedded.EmbeddedDuckDb;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.dflib.DataFrame;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SqlTaskTest {
    private static final SqlTask PAIRS = SqlTask.of("pairs", "SELECT sum(x.a * y.a) FROM numbers x, numbers y")
            .withInputs("numbers");

    @TempDir
    Path folder;

    record Numbered(int a) {}

    @Test
    void readsEveryKindOfInputMoreThanOnce() throws IOException {
        Path parquet = folder.resolve("it's.parquet");
        SqlTask.of("write", "COPY (FROM range(1, 4) t(a)) TO " + EmbeddedDuckDb.literal(parquet.toString()))
                .run()
                .close();
        try (SqlTask.Result other = SqlTask.of("other", "SELECT a, {'b': a} AS json FROM range(1, 4) t(a)")
                        .run();
                VectorSchemaRoot arrow = other.relation().toArrow()) {
            assertThat(List.of(
                            SqlInput.of(other.relation()),
                            SqlInput.arrow(arrow),
                            SqlInput.records(List.of(new Numbered(1), Map.of("a", 2), new Numbered(3))),
                            SqlInput.frame(DataFrame.foldByRow("a").of(1, 2, 3)),
                            SqlInput.file(parquet),
                            SqlInput.file(Files.writeString(folder.resolve("a.csv"), "a\n1\n2\n3\n"))))
                    .allSatisfy(input -> assertThat(rows(PAIRS.run(Map.of("numbers", input))))
                            .containsExactly("36"));
            assertThat(arrow.getVector("a").getObject(2)).isEqualTo(3L);
        }
    }

    @Test
    void anInterruptEndsAStatementThatIsRunning() throws InterruptedException {
        SqlTask endless = SqlTask.of("endless", "SELECT sum(hash(range)) FROM range(1000000000000000)");
        FutureTask<SqlTask.Result> run = new FutureTask<>(endless::run);
        Thread thread = new Thread(run);
        thread.start();
        while (thread.isAlive()
                && Stream.of(thread.getStackTrace())
                        .noneMatch(frame -> frame.getClassName().endsWith("ResultTable"))) {
            Thread.sleep(10);
        }

        thread.interrupt();

        assertThatThrownBy(run::get).cause().hasMessage("Task endless, line 1: The query was cancelled.");
    }

    @Test
    void aResultMayHaveAnyOfTheEnginesTypes() {
        assertThat(rows(SqlTask.of("pair", "SELECT (1, 'a') AS pair").run())).containsExactly("[1,\"a\"]");
    }

    @Test
    void readsAUrlWithoutAnExtensionAndKeepsKeysAndText() throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            try (exchange) {
                exchange.sendResponseHeaders(200, 0);
                exchange.getResponseBody().write("zipCode,n\n007,1\n".getBytes(UTF_8));
            }
        });
        server.start();
        try {
            SqlInput zips =
                    SqlInput.file("http://127.0.0.1:" + server.getAddress().getPort() + "/zips.csv");
            assertThat(rows(SqlTask.of("all", "SELECT zipCode, * FROM \"my zips\" JOIN more USING (n)")
                            .withInputs("my zips", "more")
                            .run(Map.of("my zips", zips, "more", SqlInput.records(List.of(Map.of("n", 1)))))))
                    .containsExactly("007|007|1");
        } finally {
            server.stop(0);
        }
    }

    @Test
    void givesParametersToJustTheStatementsThatTakeThem() {
        SqlTask task = SqlTask.of(
                "items",
                "CREATE TABLE items (item TEXT DEFAULT '?', price DECIMAL(10, 2), n INTEGER) -- $1?",
                "INSERT INTO items VALUES (?, ?, ?)",
                "SELECT $1, $1 || '?', $2, sum(price), count(n) FROM items");
        List<List<?>> items = List.of(List.of("jeans", 20, 1), Arrays.asList("hammer", new BigDecimal("42.2"), null));

        assertThat(List.of(
                        Parameters.rows(items).then("duck", "'; --"),
                        Parameters.json("[[[\"jeans\", 20, 1], [\"hammer\", 42.2, null]], [\"duck\", \"'; --\"]]")))
                .allSatisfy(values -> assertThat(rows(task.run(values))).containsExactly("duck|duck?|'; --|62.20|1"));
    }

    @Test
    void aLastStatementThatRunsForEachRowGivesAllItsResults() {
        assertThat(rows(SqlTask.of("each", "SELECT ? AS n").run(Parameters.json("[[[1], [1.5]]]"))))
                .containsExactly("1.0", "1.5");
        assertThat(rows(SqlTask.of(
                                "each",
                                "CREATE TABLE t (n INT); WITH v AS (SELECT ?) INSERT INTO t FROM v RETURNING n + 1")
                        .run(Parameters.json("[[[1], [2]]]"))))
                .containsExactly("2", "3");
        assertThat(rows(SqlTask.of("each", "CREATE TABLE t (n INT); INSERT INTO t VALUES (?)")
                        .run(Parameters.json("[[[1], [2]]]"))))
                .containsExactly("2");
    }

    @Test
    void keepsSessionStateAndTheOrderOfTheResult() {
        assertThat(rows(SqlTask.of("session", """
                        CREATE TEMP TABLE t AS FROM range(3) r(n);
                        CREATE SCHEMA other; USE other;
                        SELECT n, epoch_ms(?::TIMESTAMPTZ) FROM t ORDER BY n DESC LIMIT 2 -- the end""").run(Parameters.of(Instant.parse("2025-10-25T23:15:00Z")))))
                .containsExactly("2|1761434100000", "1|1761434100000");
        assertThat(rows(SqlTask.of("pivot", "PIVOT (SELECT 'a' AS k, 2 AS v) ON k USING sum(v)")
                        .run()))
                .containsExactly("2");
    }

    @Test
    void passesInstallAndLoadThroughAndFetchesNothingByItself() {
        assertThat(rows(SqlTask.of("load", "LOAD json", "SELECT current_setting('autoinstall_known_extensions')")
                        .run()))
                .containsExactly("false");
        String missing =
                EmbeddedDuckDb.literal(folder.resolve("local.duckdb_extension").toString());
        SqlTask install = SqlTask.of(
                "install",
                "SET extension_directory = " + EmbeddedDuckDb.literal(folder.toString()),
                "INSTALL " + missing);
        assertThatThrownBy(install::run).hasMessageContainingAll("text 2, line 1", "local.duckdb_extension");
    }

    @Test
    void namesTheStatementWhoseParametersAreWrong() {
        SqlTask task = SqlTask.of("two", "SELECT '?';\nSELECT ?, ?");

        assertThatThrownBy(task::run)
                .hasMessageContaining("Task two, line 2: This statement takes 2 parameters, and none");
        assertThatThrownBy(() -> task.run(Parameters.of("CANARY")))
                .hasMessageContaining("and was given 1.")
                .hasMessageNotContaining("CANARY");
        assertThatThrownBy(() -> task.run(Parameters.json("[[[1, 2], [3]]]"))).hasMessageContaining("row 2 has 1.");
        assertThatThrownBy(() -> task.run(Parameters.of(1, 2).then(3))).hasMessageContaining("for 1 more are left");
        assertThatThrownBy(() -> Parameters.json("[CANARY]"))
                .hasMessageContaining("not valid JSON")
                .hasNoCause();
    }

    @Test
    void namesAFailingStatementByFileAndLine() throws IOException {
        Path file = Files.writeString(folder.resolve("report.sql"), """
                SELECT 1
                GO
                -- Nobody reads this result, and it fails late.
                SELECT if(n = 299999, error('too many'), 'CANARY') FROM range(300000) t(n);
                SELECT 2""");

        assertThatThrownBy(SqlTask.of("report", Script.read(file))::run)
                .isInstanceOf(DltException.class)
                .hasMessageContainingAll("report.sql, line 4", "too many")
                .hasMessageNotContaining("CANARY");
        assertThatThrownBy(SqlTask.of("open", "BEGIN; SELECT 1")::run).hasMessageContaining("still open");
    }

    @Test
    void refusesInputsThatAreNotAsDeclared() {
        SqlInput none = SqlInput.records(List.of());

        assertThatThrownBy(PAIRS::run).hasMessageContaining("needs the input \"numbers\"");
        assertThatThrownBy(() -> PAIRS.run(Map.of("number", none))).hasMessageContaining("Did you mean \"numbers\"?");
        assertThatThrownBy(() -> PAIRS.run(Map.of("numbers", none))).hasMessageContaining("numbers has no values");
    }

    @Test
    void closingTheResultDeletesItsDatabase() {
        Path database;
        try (SqlTask.Result result = SqlTask.of(
                        "where", "SELECT path FROM duckdb_databases() WHERE database_name = current_database()")
                .run()) {
            database = Path.of(requireNonNull(result.relation().scalar(String.class)));
            assertThat(database).exists();
        }
        assertThat(database.getParent()).doesNotExist();
    }
}
