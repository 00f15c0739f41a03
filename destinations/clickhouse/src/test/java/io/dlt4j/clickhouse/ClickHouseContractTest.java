package io.dlt4j.clickhouse;

import io.dlt4j.testkit.DestinationContract;
import io.dlt4j.testkit.Engine;
import java.nio.file.Path;

class ClickHouseContractTest extends DestinationContract {
    @Override
    protected Engine engine(Path folder) {
        return new ClickHouseUnderTest(TestServer.url());
    }
}
