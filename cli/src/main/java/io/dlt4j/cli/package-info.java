/**
 * The {@code dlt4j} command. {@link io.dlt4j.cli.Main} is the process, {@code Dlt4j} lists the subcommands, and each of
 * those is one class. {@code Target} finds the pipeline that a command works on, and {@code Summary} tells what it did.
 */
@NullMarked
package io.dlt4j.cli;

import org.jspecify.annotations.NullMarked;
