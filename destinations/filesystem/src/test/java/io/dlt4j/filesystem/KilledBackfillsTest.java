package io.dlt4j.filesystem;

import io.dlt4j.testkit.Backfill;
import io.dlt4j.testkit.KilledBackfills;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KilledBackfillsTest {
    @Test
    void aVisibleAndAStagedLoadEndAsInOneCommit(@TempDir Path folder) throws Exception {
        new KilledBackfills(FilesUnderTest.onDisk(folder, FileFormat.PARQUET), folder, Backfill.twoKinds())
                .assertEqualAfter(Integer.getInteger("dlt4j.kills", 1));
    }
}
