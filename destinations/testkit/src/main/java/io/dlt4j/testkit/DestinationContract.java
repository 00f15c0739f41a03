package io.dlt4j.testkit;

import java.nio.file.Path;
import org.junit.jupiter.api.Nested;

/**
 * What every destination must do. Extend it with a test class that supplies the engine. The system property {@code
 * dlt4j.kills} sets how often a loading process is killed, by default 10, and {@code dlt4j.seed} seeds all that is random.
 */
public abstract class DestinationContract {
    /** The engine for one test, which uses a dataset of its own and may keep files in {@code folder}. */
    protected abstract Engine engine(Path folder);

    @Nested
    class Conformance extends ConformanceTests {
        Conformance() {
            super(DestinationContract.this);
        }
    }

    @Nested
    class Types extends TypeTests {
        Types() {
            super(DestinationContract.this);
        }
    }

    @Nested
    class Loading extends LoadingTests {
        Loading() {
            super(DestinationContract.this);
        }
    }

    @Nested
    class Cursors extends CursorTests {
        Cursors() {
            super(DestinationContract.this);
        }
    }

    @Nested
    class Merges extends MergeModelTests {
        Merges() {
            super(DestinationContract.this);
        }
    }

    @Nested
    class Failures extends FailureTests {
        Failures() {
            super(DestinationContract.this);
        }
    }

    @Nested
    class Concurrency extends ConcurrencyTests {
        Concurrency() {
            super(DestinationContract.this);
        }
    }

    @Nested
    class Crashes extends CrashTests {
        Crashes() {
            super(DestinationContract.this);
        }
    }
}
