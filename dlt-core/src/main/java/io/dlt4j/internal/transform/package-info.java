/** The hook by which the module {@code transforms} changes a resource's batches, after its cursor and before the spool. */
@NullMarked
package io.dlt4j.internal.transform;

import org.jspecify.annotations.NullMarked;
