package io.dlt4j.duckdb;

import io.dlt4j.testkit.Backfill;
import io.dlt4j.testkit.KilledBackfills;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KilledBackfillsTest {
    @Test
    void everyPositionAndWriteEndsAsInOneCommit(@TempDir Path folder) throws Exception {
        new KilledBackfills(new DuckDbUnderTest(folder.resolve("test.duckdb")), folder, Backfill.all())
                .assertEqualAfter(Integer.getInteger("dlt4j.kills", 3));
    }
}
