package io.dlt4j.samples;

import java.io.PrintStream;
import java.nio.file.Path;

/** A runnable example. {@link Samples} lists them by name. */
interface Sample {
    /**
     * Runs the example and prints what it found.
     *
     * @param data the folder {@code samples/data}, to read from
     * @param work an empty folder for whatever the sample writes
     */
    void run(Path data, Path work, PrintStream out) throws Exception;
}
