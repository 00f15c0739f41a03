package io.dlt4j.postgres;

import java.sql.Connection;

/** Where connections come from. Its {@code toString} says which database that is, without any secret. */
sealed interface Database permits PostgresUrl, Pool {
    /** A connection outside any transaction. The caller closes it, which rolls back what was not committed. */
    Connection connect();
}
