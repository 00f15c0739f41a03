/** How a load becomes SQL. An engine supplies a {@link io.dlt4j.destination.sql.SqlEngine} and a {@link io.dlt4j.destination.sql.LoadDialect}; reading the bookkeeping, changing tables and merging are written here, once. */
@NullMarked
package io.dlt4j.destination.sql;

import org.jspecify.annotations.NullMarked;
