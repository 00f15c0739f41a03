package io.dlt4j.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dlt4j.Checkpoints;
import io.dlt4j.Incremental;
import io.dlt4j.Pipeline;
import io.dlt4j.Resource;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CheckpointsTest extends SourceTest {
    private final AtomicInteger read = new AtomicInteger();
    private final AtomicBoolean broken = new AtomicBoolean(true);

    @ParameterizedTest
    @EnumSource(names = {"POSTGRES", "SQLITE"})
    void finishedRangesKeepTheirBoundsWhenTheLeastAndGreatestKeyChange(Engine engine) throws Exception {
        SqlDatabase database = given(
                engine,
                "CREATE TABLE t (n bigint)",
                "INSERT INTO t " + engine.series(100),
                "INSERT INTO t VALUES (NULL)");
        Resource<?> table = failingOnceAt(70, database.table("t").ranges("n", 5).resource());
        Pipeline pipeline = pipeline()
                .threads(1)
                .checkpoints(Checkpoints.everyPartitions(1))
                .build();
        assertThatThrownBy(() -> pipeline.run(table)).hasMessageContaining("had committed 3 checkpoints");

        execute("DELETE FROM t WHERE n < 30", "INSERT INTO t VALUES (1000)");
        read.set(0);
        pipeline.run(table);

        assertThat(stored("SELECT count(*), count(DISTINCT n), max(n) FROM t")).containsExactly("102|101|1000");
        assertThat(read).hasValue(42);
    }

    @Test
    void anOrderedCursorIsWhereTheDatabaseGoesOn() throws Exception {
        SqlDatabase database = given(
                Engine.POSTGRES,
                "CREATE TABLE t AS SELECT n, n / 3 AS tick FROM (" + Engine.POSTGRES.series(100)
                        + ") s ORDER BY random()");
        Resource<?> table = failingOnceAt(70, database.table("t").resource())
                .incremental(Incremental.on("tick").withOrdered());
        Pipeline pipeline = pipeline().checkpoints(Checkpoints.everyRows(20)).build();
        assertThatThrownBy(() -> pipeline.run(table)).hasMessageContaining("had committed");

        read.set(0);
        pipeline.run(table);

        assertThat(stored("SELECT count(*), count(DISTINCT n) FROM t")).containsExactly("100|100");
        assertThat(read.get()).isLessThan(55);
    }

    @Test
    void aLargeTableIsSplitByItsKeyOrRefusedAndASmallOneIsReadWhole() throws Exception {
        SqlDatabase database = given(
                Engine.POSTGRES,
                "CREATE TABLE small AS SELECT 'a' AS name",
                "CREATE TABLE keyless AS " + Engine.POSTGRES.series(100_001),
                "CREATE TABLE keyed AS SELECT * FROM keyless",
                "ALTER TABLE keyed ADD PRIMARY KEY (n)");
        Pipeline pipeline =
                pipeline().checkpoints(Checkpoints.everyPartitions(1)).build();

        assertThatThrownBy(() -> pipeline.run(database.table("keyless").resource()))
                .hasMessageContainingAll("the table keyless", "key ranges");
        pipeline.run(database.table("small").resource(), database.table("keyed").resource());

        assertThat(stored("SELECT count(*), count(DISTINCT _dlt_load_id) FROM keyed"))
                .containsExactly("100001|2");
        assertThat(stored("SELECT name FROM small")).containsExactly("a");
    }

    private Resource<?> failingOnceAt(int failing, Resource<Map<String, Object>> rows) {
        return rows.filter(row -> {
            if (row.get("n") instanceof Number n && n.intValue() == failing && broken.getAndSet(false)) {
                throw new IllegalStateException("The connection broke");
            }
            return read.incrementAndGet() > 0;
        });
    }
}
