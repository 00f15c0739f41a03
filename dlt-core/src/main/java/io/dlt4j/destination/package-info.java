/**
 * The contract between a pipeline and the place that it loads into. A destination reads its bookkeeping, and commits a
 * {@link io.dlt4j.destination.Load} whole or not at all. Names, types and every data rule are settled before it is
 * called.
 */
@NullMarked
package io.dlt4j.destination;

import org.jspecify.annotations.NullMarked;
