/**
 * Writes an expression as one engine's SQL. A {@link io.dlt4j.compiler.Dialect} says how that engine differs from the
 * others, and is mostly a table of operations.
 */
@NullMarked
package io.dlt4j.compiler;

import org.jspecify.annotations.NullMarked;
