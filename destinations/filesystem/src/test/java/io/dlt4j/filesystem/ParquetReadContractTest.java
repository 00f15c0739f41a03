package io.dlt4j.filesystem;

import io.dlt4j.destination.Destination;
import io.dlt4j.testkit.query.ReadContract;
import java.nio.file.Path;

class ParquetReadContractTest extends ReadContract {
    @Override
    protected Destination destination(Path folder) {
        return Filesystem.folder(folder.resolve("lake"));
    }
}
