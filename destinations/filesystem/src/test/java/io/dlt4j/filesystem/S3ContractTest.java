package io.dlt4j.filesystem;

import static io.dlt4j.filesystem.FilesUnderTest.contract;
import static io.dlt4j.filesystem.FilesUnderTest.onS3;

import io.dlt4j.testkit.ConcurrencyTests;
import io.dlt4j.testkit.FailureTests;
import org.junit.jupiter.api.Nested;

/** The topics in which the storage matters. */
class S3ContractTest {
    @Nested
    class Failures extends FailureTests {
        Failures() {
            super(contract(folder -> onS3()));
        }
    }

    @Nested
    class Concurrency extends ConcurrencyTests {
        Concurrency() {
            super(contract(folder -> onS3()));
        }
    }
}
