/** Snowflake as a destination: Parquet files by {@code PUT} and {@code COPY INTO}, committed in one transaction. */
@NullMarked
package io.dlt4j.snowflake;

import org.jspecify.annotations.NullMarked;
