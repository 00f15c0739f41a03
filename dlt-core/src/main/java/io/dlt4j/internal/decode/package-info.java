/** Turns JSON text, Java objects and foreign Arrow data into batches, with no tree or map for each row of JSON or Arrow. */
@NullMarked
package io.dlt4j.internal.decode;

import org.jspecify.annotations.NullMarked;
