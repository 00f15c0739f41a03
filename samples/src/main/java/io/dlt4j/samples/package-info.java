/** Small programs that show dlt4j at work. {@code samples/run NAME} runs one, and the tests check what each prints. */
@NullMarked
package io.dlt4j.samples;

import org.jspecify.annotations.NullMarked;
