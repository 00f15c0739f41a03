/** What a resource is made of, with the types of its records erased. */
@NullMarked
package io.dlt4j.internal.resource;

import org.jspecify.annotations.NullMarked;
