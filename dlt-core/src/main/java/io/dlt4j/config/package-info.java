/** Settings and secrets that live outside the program: in the environment, in {@code .dlt/} files, or in a vault. */
@NullMarked
package io.dlt4j.config;

import org.jspecify.annotations.NullMarked;
