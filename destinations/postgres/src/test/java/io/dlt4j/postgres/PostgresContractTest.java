package io.dlt4j.postgres;

import io.dlt4j.testkit.DestinationContract;
import io.dlt4j.testkit.Engine;
import io.dlt4j.testkit.PostgresServer;
import java.nio.file.Path;

class PostgresContractTest extends DestinationContract {
    private static final Engine ENGINE = new PostgresUnderTest(PostgresServer.newDatabase());

    @Override
    protected Engine engine(Path folder) {
        return ENGINE;
    }
}
