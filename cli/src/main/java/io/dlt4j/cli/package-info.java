/**
 * The {@code dlt4j} command. {@link io.dlt4j.cli.Main} is the process, {@code Dlt4j} lists the subcommands, and each of
 * those is one class that calls the public API.
 */
@NullMarked
package io.dlt4j.cli;

import org.jspecify.annotations.NullMarked;
