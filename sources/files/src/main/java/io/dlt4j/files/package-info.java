/**
 * Files as resources. A {@code Location} finds the files, each {@code DataFile} gives its bytes, and a {@code Format}
 * turns them into partitions. {@link io.dlt4j.files.FileSet} is the way in.
 */
@NullMarked
package io.dlt4j.files;

import org.jspecify.annotations.NullMarked;
