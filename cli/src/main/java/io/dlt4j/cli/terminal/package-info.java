/** The terminal, if there is one: how wide it is, and what may be written to it. */
@NullMarked
package io.dlt4j.cli.terminal;

import org.jspecify.annotations.NullMarked;
