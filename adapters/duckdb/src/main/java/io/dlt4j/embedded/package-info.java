/** The embedded DuckDB engine, opened one way for sources, transforms and destinations alike, and Arrow batches as its input. */
@NullMarked
package io.dlt4j.embedded;

import org.jspecify.annotations.NullMarked;
