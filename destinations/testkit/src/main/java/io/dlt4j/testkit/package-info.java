/** The tests that every destination passes, against its real engine. */
@NullMarked
package io.dlt4j.testkit;

import org.jspecify.annotations.NullMarked;
