package io.dlt4j.postgres;

import io.dlt4j.testkit.Backfill;
import io.dlt4j.testkit.KilledBackfills;
import io.dlt4j.testkit.PostgresServer;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KilledBackfillsTest {
    @Test
    void aVisibleAndAStagedLoadEndAsInOneCommit(@TempDir Path folder) throws Exception {
        new KilledBackfills(new PostgresUnderTest(PostgresServer.newDatabase()), folder, Backfill.twoKinds())
                .assertEqualAfter(Integer.getInteger("dlt4j.kills", 1));
    }
}
