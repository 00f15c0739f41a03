/**
 * {@code dlt4j shell}. {@link io.dlt4j.cli.shell.Prompt} reads from a person and {@link io.dlt4j.cli.shell.Script} from a
 * pipe; both hand each entry to the {@link io.dlt4j.cli.shell.Interpreter}.
 */
@NullMarked
package io.dlt4j.cli.shell;

import org.jspecify.annotations.NullMarked;
