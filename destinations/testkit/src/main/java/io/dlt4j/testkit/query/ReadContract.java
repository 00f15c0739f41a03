package io.dlt4j.testkit.query;

import io.dlt4j.dataset.Dataset;
import io.dlt4j.destination.Destination;
import io.dlt4j.expression.Operation;
import io.dlt4j.schema.DataType;
import java.nio.file.Path;
import java.util.Set;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.TestInstance;

/** Every operation and every way to read, against values worked out by hand or in Java. Extend it with a test class. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class ReadContract {
    /** The engine for all of these tests, which use datasets of their own and may keep files in {@code folder}. */
    protected abstract Destination destination(Path folder);

    /** The operations that the engine must refuse by name over a window. */
    protected Set<Operation> refusedOverWindows() {
        return Set.of();
    }

    /** Whether a subquery can use the columns of the query two levels out. If not, that must fail and say so. */
    protected boolean correlatesThroughTwoLevels() {
        return true;
    }

    /** Whether dates can be infinite. If not, such a constant must be refused. */
    protected boolean hasInfiniteDates() {
        return true;
    }

    /** One of the kit's statements, which are in standard SQL, as the engine takes it. */
    protected String spelled(String sql) {
        return sql;
    }

    /** Whether statements commit together and tell how many rows they deleted. If not, a transaction must be refused. */
    protected boolean hasTransactions() {
        return true;
    }

    /** The type in which a column is read back, on an engine that stores several types as one. */
    protected DataType readAs(DataType loaded) {
        return loaded;
    }

    /** Lets an engine that needs statistics to plan large joins gather them. */
    protected void analyze(Dataset dataset) {}

    @Nested
    class Values extends ValueTests {
        Values() {
            super(ReadContract.this);
        }
    }

    @Nested
    class Folds extends FoldTests {
        Folds() {
            super(ReadContract.this);
        }
    }

    @Nested
    class Tables extends TableTests {
        Tables() {
            super(ReadContract.this);
        }
    }

    @Nested
    class Chains extends ChainTests {
        Chains() {
            super(ReadContract.this);
        }
    }

    @Nested
    class Relations extends RelationTests {
        Relations() {
            super(ReadContract.this);
        }
    }

    @Nested
    class Results extends ResultTests {
        Results() {
            super(ReadContract.this);
        }
    }

    @Nested
    class TpcH extends TpchTests {
        TpcH() {
            super(ReadContract.this);
        }
    }
}
