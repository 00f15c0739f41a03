package io.dlt4j.duckdb;

import io.dlt4j.testkit.DestinationContract;
import io.dlt4j.testkit.Engine;
import java.nio.file.Path;

class DuckDbContractTest extends DestinationContract {
    @Override
    protected Engine engine(Path folder) {
        return new DuckDbUnderTest(folder.resolve("test.duckdb"));
    }
}
