package io.dlt4j.cli;

import java.util.List;
import picocli.CommandLine.Option;

/** Declares {@code --json}, which is read from the raw arguments so that it holds for a mistake in the others too. */
final class JsonFlag {
    private static final String NAME = "--json";

    @Option(names = NAME, arity = "0", description = "Write the report, or the failure, as one line of JSON.")
    boolean given;

    static boolean isAmong(String... arguments) {
        return List.of(arguments).contains(NAME);
    }
}
