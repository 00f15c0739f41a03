/** PostgreSQL as a destination. Start from {@link io.dlt4j.postgres.Postgres}. */
@NullMarked
package io.dlt4j.postgres;

import org.jspecify.annotations.NullMarked;
