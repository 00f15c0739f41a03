/**
 * Pipelines and what they load. Start at {@link io.dlt4j.Pipeline} and {@link io.dlt4j.Resource}.
 *
 * <p>Packages under {@code io.dlt4j.internal} are shared by the modules of dlt4j and are not for users.
 */
@NullMarked
package io.dlt4j;

import org.jspecify.annotations.NullMarked;
