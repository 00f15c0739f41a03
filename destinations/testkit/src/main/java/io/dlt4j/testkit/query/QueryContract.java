package io.dlt4j.testkit.query;

import org.junit.jupiter.api.Nested;

/** The {@link ReadContract}, and changes made with SQL. Extend it with a test class. */
public abstract class QueryContract extends ReadContract {
    @Nested
    class Changes extends ChangeTests {
        Changes() {
            super(QueryContract.this);
        }
    }
}
