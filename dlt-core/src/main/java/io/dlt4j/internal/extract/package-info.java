/** Reads a run's resources, partitions in parallel, into a load package. */
@NullMarked
package io.dlt4j.internal.extract;

import org.jspecify.annotations.NullMarked;
