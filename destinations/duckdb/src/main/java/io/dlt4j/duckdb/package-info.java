/** A DuckDB file as a destination. Start from {@link io.dlt4j.duckdb.DuckDb}. */
@NullMarked
package io.dlt4j.duckdb;

import org.jspecify.annotations.NullMarked;
