/** Small pieces that several modules of dlt4j share. Not for users: they change without notice. */
@NullMarked
package io.dlt4j.internal;

import org.jspecify.annotations.NullMarked;
