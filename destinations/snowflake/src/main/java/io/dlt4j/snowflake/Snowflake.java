package io.dlt4j.snowflake;

import io.dlt4j.destination.Bookkeeping;
import io.dlt4j.destination.Capabilities;
import io.dlt4j.destination.Transaction;
import io.dlt4j.destination.sql.JdbcQueryEngine;
import io.dlt4j.destination.sql.SqlBookkeeping;
import io.dlt4j.destination.sql.SqlEngine;
import io.dlt4j.destination.sql.SqlTransaction;
import io.dlt4j.query.QueryEngine;
import io.dlt4j.query.Queryable;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.util.Map;
import java.util.Set;

/**
 * A Snowflake database, in which each dataset is a schema. A load makes its tables first, and then commits all its rows
 * in one transaction. Writers of one dataset take turns, under a lease in its table {@code _dlt_lock}.
 */
public final class Snowflake implements Queryable {
    private static final Capabilities CAPABILITIES = Capabilities.UNLIMITED
            .withMaxNameBytes(255)
            .withMaxValueBytes(SnowflakeTypes.MOST_BYTES)
            .withReservedColumns(Set.of(
                    "constraint",
                    "current_date",
                    "current_time",
                    "current_timestamp",
                    "current_user",
                    "localtime",
                    "localtimestamp"))
            .withDays(LocalDate.of(1, 1, 1), LocalDate.of(9_999, 12, 31));

    private final Account account;

    Snowflake(Account account) {
        this.account = account;
    }

    /**
     * The database at {@code snowflake://USER:PASSWORD@ACCOUNT/DATABASE?warehouse=NAME&role=NAME}. Nothing is connected
     * to yet.
     */
    public static Snowflake url(String url) {
        return new Snowflake(Account.parse(url, Path.of("")));
    }

    /** The same database with this password, in which no character needs escaping. */
    public Snowflake withPassword(String password) {
        return new Snowflake(account.with("password", password));
    }

    /** The same database with the user's private key in a PEM file, which is read at each login. */
    public Snowflake withPrivateKey(Path file) {
        return new Snowflake(account.with("private_key_path", file.toString()));
    }

    /** The same for an encrypted key. */
    public Snowflake withPrivateKey(Path file, String passphrase) {
        return new Snowflake(withPrivateKey(file).account.with("private_key_passphrase", passphrase));
    }

    @Override
    public Capabilities capabilities() {
        return CAPABILITIES;
    }

    @Override
    public Bookkeeping read(String dataset) {
        return SqlBookkeeping.read(engine(dataset, Lease.TERM));
    }

    @Override
    public Transaction begin(String dataset) {
        return SqlTransaction.begin(engine(dataset, Lease.TERM));
    }

    @Override
    public QueryEngine open(String dataset, boolean readOnly) {
        return new JdbcQueryEngine(new SnowflakeQueries(account, dialect(dataset)), dataset, toString());
    }

    SqlEngine engine(String dataset, Duration leaseTerm) {
        return new SnowflakeEngine(account.connect(), dialect(dataset), leaseTerm);
    }

    private SnowflakeLoadDialect dialect(String dataset) {
        return new SnowflakeLoadDialect(account.database(), dataset, Map.of());
    }

    @Override
    public String toString() {
        return account.toString();
    }
}
