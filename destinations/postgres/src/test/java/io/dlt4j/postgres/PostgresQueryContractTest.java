package io.dlt4j.postgres;

import io.dlt4j.dataset.Dataset;
import io.dlt4j.destination.Destination;
import io.dlt4j.expression.Operation;
import io.dlt4j.expression.Operations;
import io.dlt4j.testkit.PostgresServer;
import io.dlt4j.testkit.query.QueryContract;
import java.nio.file.Path;
import java.util.Set;

class PostgresQueryContractTest extends QueryContract {
    /** A database that sorts as people do, as most servers' do, so that no test passes by the luck of a C locale. */
    @Override
    protected Destination destination(Path folder) {
        PostgresServer.Database any = PostgresServer.newDatabase();
        PostgresServer.Database german = new PostgresServer.Database(any.port(), any.name() + "_de");
        any.execute("CREATE DATABASE " + german.name() + " TEMPLATE template0 LOCALE_PROVIDER icu ICU_LOCALE 'de'");
        return Postgres.url(german.url());
    }

    @Override
    protected Set<Operation> refusedOverWindows() {
        return Set.of(Operations.COUNT_DISTINCT, Operations.MEDIAN, Operations.ARG_MIN, Operations.ARG_MAX);
    }

    @Override
    protected void analyze(Dataset dataset) {
        dataset.sql().execute("ANALYZE");
    }
}
