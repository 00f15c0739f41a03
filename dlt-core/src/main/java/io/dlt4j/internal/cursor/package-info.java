/** Cursors: which records are new, and how far a resource has come. */
@NullMarked
package io.dlt4j.internal.cursor;

import org.jspecify.annotations.NullMarked;
