/**
 * A {@link io.dlt4j.transforms.flow.Catalog} says where data is, and a {@link io.dlt4j.transforms.flow.Flow} says what
 * is made of it.
 */
@NullMarked
package io.dlt4j.transforms.flow;

import org.jspecify.annotations.NullMarked;
