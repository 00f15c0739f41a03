/** What a command that loads, or looks at a pipeline, has found or done: as text for a person, and as JSON. */
@NullMarked
package io.dlt4j.cli.summary;

import org.jspecify.annotations.NullMarked;
