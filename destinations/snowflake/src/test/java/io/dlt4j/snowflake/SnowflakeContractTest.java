package io.dlt4j.snowflake;

import io.dlt4j.testkit.DestinationContract;
import io.dlt4j.testkit.Engine;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;

class SnowflakeContractTest extends DestinationContract {
    private StandIn standIn;

    @Override
    protected Engine engine(Path folder) {
        return new SnowflakeUnderTest(SnowflakeUnderTest.realAccount().orElseGet(() -> {
            standIn = new StandIn();
            return standIn.url();
        }));
    }

    @AfterEach
    void stop() {
        Optional.ofNullable(standIn).ifPresent(StandIn::close);
    }
}
