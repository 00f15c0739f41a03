/**
 * What a destination implements so that a {@code Dataset} can read it: {@link io.dlt4j.query.Queryable}, and the engine
 * that it opens.
 */
@NullMarked
package io.dlt4j.query;

import org.jspecify.annotations.NullMarked;
