/**
 * Immutable, typed expressions that mean the same on every engine. A {@link io.dlt4j.expression.Table} gives its columns
 * as {@link io.dlt4j.expression.Value}s, and takes values to make another table. Every name and type is checked when
 * the expression is built. {@link io.dlt4j.expression.Node} and {@link io.dlt4j.expression.Plan} are the tree that
 * compilers read.
 */
@NullMarked
package io.dlt4j.expression;

import org.jspecify.annotations.NullMarked;
