package io.dlt4j.duckdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dlt4j.Pipeline;
import io.dlt4j.Resource;
import io.dlt4j.dataset.Dataset;
import io.dlt4j.destination.Destination;
import io.dlt4j.destination.sql.SqlEngine;
import io.dlt4j.destination.sql.SqlSession;
import io.dlt4j.destination.sql.SqlTransaction;
import io.dlt4j.embedded.EmbeddedDuckDb;
import io.dlt4j.schema.WriteDisposition;
import io.dlt4j.testkit.Faults;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.duckdb.DuckDBConnection;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class MemoryBudgetTest {
    private static final String LIMIT = "SELECT current_setting('memory_limit')";
    private static final int ROWS = 250_000;

    @TempDir
    private Path folder;

    private final List<String> limits = new ArrayList<>();

    @Test
    void aLargeMergeThatRunsOutOfItsBudgetStartsOverWithout() throws Exception {
        String usual = usualLimit();
        Destination destination = Faults.beginning(DuckDb.file(file()), dataset -> {
            SqlEngine engine = DuckDb.file(file()).engine(dataset);
            Runnable starve = () -> {
                limits.add(value(engine.session(), LIMIT));
                if (limits.size() == 1) {
                    value(engine.session(), "SET GLOBAL memory_limit = '8 MiB'; SELECT 1");
                }
            };
            SqlEngine starved = Faults.before(SqlEngine.class, engine, starve, "insert");
            return SqlTransaction.begin(Faults.before(
                    SqlEngine.class, starved, () -> ask("RESET GLOBAL memory_limit; SELECT 1"), "startOver"));
        });

        merge(destination);

        assertThat(limits.get(0)).isNotEqualTo(usual);
        assertThat(limits.subList(1, limits.size())).containsOnly(usual);
        assertThat(ask("SELECT count(*) || ' ' || count(DISTINCT id) FROM raw.t"))
                .isEqualTo(ROWS + " " + ROWS);
        assertThat(ask("SELECT count(*) FROM raw._dlt_loads")).isEqualTo("1");
    }

    @Test
    void aLoadThatCannotStartOverTellsItsFirstFailure() {
        Destination destination = Faults.beginning(DuckDb.file(file()), dataset -> {
            SqlEngine engine = DuckDb.file(file()).engine(dataset);
            Runnable starve = () -> value(engine.session(), "SET GLOBAL memory_limit = '8 MiB'; SELECT 1");
            Runnable spoil = () -> value(engine.session(), "ROLLBACK; SELECT 1");
            SqlEngine starved = Faults.before(SqlEngine.class, engine, starve, "insert");
            return SqlTransaction.begin(Faults.before(SqlEngine.class, starved, spoil, "startOver"));
        });

        assertThatThrownBy(() -> merge(destination)).hasMessageContaining("Out of Memory");
    }

    @Test
    void aFileThatNoUrlCanNameSpillsBesideItself() {
        Path file = folder.resolve("a;b.duckdb");
        try (SqlSession session = new SqlSession(EmbeddedDuckDb.open(file));
                SqlSession second = new SqlSession(EmbeddedDuckDb.open(file))) {
            assertThat(List.of(session, second))
                    .map(each -> value(each, "SELECT current_setting('temp_directory')"))
                    .containsOnly(file + ".tmp");
        }
    }

    @Test
    @Timeout(60)
    void anIdleDatasetHasNoSayAndOneThatQueriesEndsTheBudget() throws Exception {
        String usual = usualLimit();
        try (Dataset dataset = Dataset.of(DuckDb.file(file()), "raw");
                DuckDBConnection working = EmbeddedDuckDb.open(file())) {
            dataset.sql().execute("CREATE TABLE t AS FROM range(10)");
            SqlSession session = new SqlSession(working);
            try (MemoryBudget unused = MemoryBudget.hold(working, 0).orElseThrow()) {
                assertThat(value(session, LIMIT)).isEqualTo("384.0 MiB");
                try (ArrowReader busy = dataset.table("t").iterArrow(1)) {
                    while (!value(session, LIMIT).equals(usual)) {
                        Thread.sleep(10);
                    }
                    assertThat(MemoryBudget.hold(working, 0)).isEmpty();
                    assertThat(busy.loadNextBatch()).isTrue();
                }
            }
        }
    }

    @Test
    void theLimitIsPutBackForAnInterruptedThreadButNotOverAnothersOwn() throws Exception {
        try (DuckDBConnection working = EmbeddedDuckDb.open(file())) {
            SqlSession session = new SqlSession(working);
            try (MemoryBudget unused = MemoryBudget.hold(working, 0).orElseThrow()) {
                Thread.currentThread().interrupt();
            }
            assertThat(Thread.interrupted()).isTrue();
            assertThat(value(session, LIMIT)).isEqualTo(usualLimit());

            try (MemoryBudget unused = MemoryBudget.hold(working, 0).orElseThrow()) {
                session.execute("SET memory_limit = '1 GiB'");
            }
            assertThat(MemoryBudget.hold(working, 0)).isEmpty();
            assertThat(value(session, LIMIT)).isEqualTo("1.0 GiB");
        }
    }

    private Path file() {
        return folder.resolve("a.duckdb");
    }

    private void merge(Destination destination) {
        Pipeline.builder("test")
                .destination(destination)
                .dataset("raw")
                .workFolder(folder.resolve("work"))
                .retries(0, Duration.ofMillis(1))
                .build()
                .run(Resource.from(
                                "t", context -> IntStream.range(0, ROWS + 10).mapToObj(row -> Map.of("id", row % ROWS)))
                        .writeDisposition(WriteDisposition.MERGE)
                        .primaryKey("id"));
    }

    private String ask(String query) {
        try (SqlSession session = new SqlSession(EmbeddedDuckDb.open(file()))) {
            return value(session, query);
        }
    }

    private static String usualLimit() {
        try (SqlSession fresh = new SqlSession(EmbeddedDuckDb.inMemory())) {
            return value(fresh, LIMIT);
        }
    }

    private static String value(SqlSession session, String query) {
        try {
            return session.query(query, row -> row.getString(1)).get(0);
        } catch (SQLException e) {
            throw new AssertionError(e);
        }
    }
}
