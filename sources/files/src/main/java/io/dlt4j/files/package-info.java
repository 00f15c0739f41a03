/**
 * Files as resources. A {@code Location} finds the files, each {@code DataFile} gives its bytes, and {@code Partitioning}
 * turns them into partitions by their {@link io.dlt4j.files.FileFormat}. {@link io.dlt4j.files.FileSet} is the way in.
 */
@NullMarked
package io.dlt4j.files;

import org.jspecify.annotations.NullMarked;
