package io.dlt4j.samples;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;

/** Runs a sample for a test. */
final class SampleOutput {
    private SampleOutput() {}

    static String of(Sample sample, Path work) throws Exception {
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        sample.run(Path.of("data"), work, new PrintStream(printed, true, UTF_8));
        return printed.toString(UTF_8);
    }
}
