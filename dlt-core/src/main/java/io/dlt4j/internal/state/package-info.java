/** What a pipeline remembers between runs: its tables, its cursors, and its resources' own state. */
@NullMarked
package io.dlt4j.internal.state;

import org.jspecify.annotations.NullMarked;
