/** Reads catalogs and pipeline files, and names the file and the line of each mistake. Not API. */
@NullMarked
package io.dlt4j.transforms.internal.yaml;

import org.jspecify.annotations.NullMarked;
