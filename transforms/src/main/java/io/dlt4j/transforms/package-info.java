/**
 * Transforms that embedded DuckDB runs: {@code InFlight} on a resource's way to its table, and a {@code SqlTask} by
 * itself. Both work in a private {@code Workspace}. {@code Script} is the one way to split SQL and to name what failed.
 */
@NullMarked
package io.dlt4j.transforms;

import org.jspecify.annotations.NullMarked;
