/** Reads loaded tables back, lazily and inside the database. Start from {@link io.dlt4j.dataset.Dataset}. */
@NullMarked
package io.dlt4j.dataset;

import org.jspecify.annotations.NullMarked;
