/** What transforms need to know of a dataset. Not API. */
@NullMarked
package io.dlt4j.dataset.internal;

import org.jspecify.annotations.NullMarked;
