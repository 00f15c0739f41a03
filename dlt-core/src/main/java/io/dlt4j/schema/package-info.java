/** What tables look like: types, names, the hints that steer them, and the versioned schema that a dataset stores. */
@NullMarked
package io.dlt4j.schema;

import org.jspecify.annotations.NullMarked;
