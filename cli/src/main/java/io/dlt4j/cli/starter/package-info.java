/** The pipeline file that {@code dlt4j init} writes. Nothing here connects to a source. */
@NullMarked
package io.dlt4j.cli.starter;

import org.jspecify.annotations.NullMarked;
