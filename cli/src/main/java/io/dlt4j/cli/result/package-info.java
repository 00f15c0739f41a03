/** The rows of a query, for a person on a terminal or for a program, in a stream or in a file. */
@NullMarked
package io.dlt4j.cli.result;

import org.jspecify.annotations.NullMarked;
