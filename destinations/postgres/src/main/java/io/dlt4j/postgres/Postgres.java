package io.dlt4j.postgres;

import io.dlt4j.destination.Bookkeeping;
import io.dlt4j.destination.Capabilities;
import io.dlt4j.destination.Transaction;
import io.dlt4j.destination.sql.JdbcQueryEngine;
import io.dlt4j.destination.sql.SqlBookkeeping;
import io.dlt4j.destination.sql.SqlEngine;
import io.dlt4j.destination.sql.SqlTransaction;
import io.dlt4j.query.QueryEngine;
import io.dlt4j.query.Queryable;
import java.time.LocalDate;
import java.util.Set;

/**
 * A PostgreSQL database, in which each dataset is a schema. A load is one transaction, sent by binary {@code COPY}.
 * Writers of one dataset take turns, under a lock that ends with its connection.
 */
public final class Postgres implements Queryable {
    private static final Capabilities CAPABILITIES = Capabilities.UNLIMITED
            .withMaxNameBytes(63)
            .withMaxColumns(1_600)
            .withMaxValueBytes(1_000_000_000)
            .withReservedColumns(Set.of("tableoid", "xmin", "cmin", "xmax", "cmax", "ctid"))
            .withoutNulInText()
            .withDays(LocalDate.of(-4_712, 1, 1), LocalDate.of(294_246, 12, 31));

    private final PostgresUrl url;

    private Postgres(PostgresUrl url) {
        this.url = url;
    }

    /**
     * The database at {@code postgresql://USER:PASSWORD@HOST:PORT/DATABASE?OPTION=VALUE}. It may also start with {@code
     * postgres://} or {@code jdbc:postgresql://}, and takes the options of the JDBC driver. Without a password, {@code
     * PGPASSWORD} and then {@code .pgpass} are tried. Nothing is connected to yet.
     */
    public static Postgres url(String url) {
        return new Postgres(PostgresUrl.parse(url));
    }

    /** The same database with this password, in which no character needs escaping. */
    public Postgres withPassword(String password) {
        return new Postgres(url.withPassword(password));
    }

    @Override
    public Capabilities capabilities() {
        return CAPABILITIES;
    }

    @Override
    public Bookkeeping read(String dataset) {
        return SqlBookkeeping.read(engine(dataset));
    }

    @Override
    public Transaction begin(String dataset) {
        return SqlTransaction.begin(engine(dataset));
    }

    @Override
    public QueryEngine open(String dataset, boolean readOnly) {
        return new JdbcQueryEngine(new PostgresQueries(url, dataset), dataset, toString());
    }

    SqlEngine engine(String dataset) {
        return new PostgresEngine(url, dataset);
    }

    @Override
    public String toString() {
        return url.toString();
    }
}
