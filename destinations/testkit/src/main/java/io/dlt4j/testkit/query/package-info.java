/** What every queryable destination must do. Start from {@link io.dlt4j.testkit.query.QueryContract}. */
@NullMarked
package io.dlt4j.testkit.query;

import org.jspecify.annotations.NullMarked;
