/** From source keys to the names that a destination stores. */
@NullMarked
package io.dlt4j.internal.naming;

import org.jspecify.annotations.NullMarked;
