package io.dlt4j.snowflake;

import com.fasterxml.jackson.databind.JsonNode;
import io.dlt4j.Resource;
import io.dlt4j.testkit.TestDataset;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Tests that have a stand-in and a dataset of their own. */
abstract class WithStandIn {
    final StandIn standIn = new StandIn();
    Path folder;
    TestDataset dataset;

    @BeforeEach
    void start(@TempDir Path temporary) {
        folder = temporary;
        dataset = new TestDataset(new SnowflakeUnderTest(standIn.url()), folder);
    }

    @AfterEach
    void stop() {
        standIn.close();
    }

    static Resource<JsonNode> items(String... records) {
        return TestDataset.json("items", records);
    }

    /** Makes the stand-in refuse the statements that start so. */
    static Consumer<String> refusing(String start, Refusal refusal) {
        return sql -> {
            if (sql.startsWith(start)) {
                throw refusal;
            }
        };
    }
}
