/**
 * The load package: extracted batches on disk, as Arrow IPC with the source's own keys and types. Nothing in it depends
 * on the stored schema, so it can be committed later, or after another run has changed that schema.
 */
@NullMarked
package io.dlt4j.internal.spool;

import org.jspecify.annotations.NullMarked;
