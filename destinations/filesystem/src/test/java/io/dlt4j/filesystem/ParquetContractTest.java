package io.dlt4j.filesystem;

import io.dlt4j.testkit.DestinationContract;
import io.dlt4j.testkit.Engine;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Objects;
import org.junit.jupiter.api.AfterEach;

class ParquetContractTest extends DestinationContract {
    private FilesUnderTest files;
    private Path lake;

    @Override
    protected Engine engine(Path folder) {
        files = FilesUnderTest.onDisk(folder, FileFormat.PARQUET);
        lake = folder.resolve("lake");
        return files;
    }

    /** Whatever failed, raced or was killed, each test ends with runs that have finished. */
    @AfterEach
    void noStrayFileIsLeft() throws IOException {
        for (String dataset : Objects.requireNonNullElse(lake.toFile().list(), new String[0])) {
            files.assertTidy(dataset);
        }
    }
}
