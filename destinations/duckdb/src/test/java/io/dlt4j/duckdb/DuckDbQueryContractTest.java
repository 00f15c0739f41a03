package io.dlt4j.duckdb;

import io.dlt4j.destination.Destination;
import io.dlt4j.testkit.query.QueryContract;
import java.nio.file.Path;

class DuckDbQueryContractTest extends QueryContract {
    @Override
    protected Destination destination(Path folder) {
        return DuckDb.file(folder.resolve("test.duckdb"));
    }
}
