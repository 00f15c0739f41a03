package io.dlt4j.cli;

import io.dlt4j.cli.pipelinefile.Placeholders;
import io.dlt4j.config.Configuration;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * What a command gets from its caller.
 *
 * @param folder where relative paths start
 * @param out takes results, and nothing else
 * @param err takes errors and progress
 * @param placeholders those that the command has filled in, whose values no warning shows
 */
record Caller(Path folder, Map<String, String> environment, Writer out, PrintWriter err, Placeholders placeholders) {
    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}&&[^\\n\\t]]");

    Caller(Path folder, Map<String, String> environment, Writer out, PrintWriter err) {
        this(folder, environment, out, err, new Placeholders());
    }

    Configuration configuration() {
        return Configuration.of(environment, folder);
    }

    /** Writes a result that is for a person to read. */
    void show(String lines) throws IOException {
        out.write(printable(lines) + "\n");
    }

    void warn(String lines) {
        err.println(printable(placeholders.restore(lines)));
    }

    /** Reports and messages quote the data, which must not steer a terminal. */
    private static String printable(String lines) {
        return CONTROL.matcher(lines)
                .replaceAll(control ->
                        "\\\\u" + HexFormat.of().toHexDigits(control.group().charAt(0)));
    }
}
