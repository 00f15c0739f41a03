/** How a run is going, on standard error: bars on a terminal, and plain lines in a log. */
@NullMarked
package io.dlt4j.cli.progress;

import org.jspecify.annotations.NullMarked;
