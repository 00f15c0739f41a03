package io.dlt4j.snowflake;

import io.dlt4j.destination.Destination;
import io.dlt4j.expression.Operation;
import io.dlt4j.expression.Operations;
import io.dlt4j.schema.DataType;
import io.dlt4j.testkit.query.QueryContract;
import java.nio.file.Path;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;

class SnowflakeQueryContractTest extends QueryContract {
    private final StandIn standIn = new StandIn();

    @Override
    protected Destination destination(Path folder) {
        return Snowflake.url(SnowflakeUnderTest.realAccount().orElse(standIn.url()));
    }

    @Override
    protected Set<Operation> refusedOverWindows() {
        return Set.of(Operations.ARG_MIN, Operations.ARG_MAX);
    }

    @Override
    protected DataType readAs(DataType loaded) {
        return loaded.isNumber() && loaded.kind() != DataType.Kind.DECIMAL
                ? loaded.kind().standard()
                : loaded;
    }

    @Override
    protected boolean hasInfiniteDates() {
        return false;
    }

    @Override
    protected String spelled(String sql) {
        return sql.replace(" integer", " NUMBER(10,0)").replace("\"schema\"", "\"SCHEMA\"");
    }

    @AfterAll
    void stop() {
        standIn.close();
    }
}
