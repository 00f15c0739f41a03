/** What stages and flows share. Not API. */
@NullMarked
package io.dlt4j.transforms.internal;

import org.jspecify.annotations.NullMarked;
