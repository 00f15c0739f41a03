package io.dlt4j.cli.shell;

import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/**
 * An entry that is a command to the shell, taken apart.
 *
 * @param argument without its quotes, or empty
 * @param rest what follows the argument
 */
record Invocation(String name, boolean overwrite, String argument, String rest) {
    private static final Pattern PARTS =
            Pattern.compile("(?s)(?<name>[.\\\\][^\\s;]*)\\s*(?<overwrite>--overwrite\\s+)?"
                    + "(?:\"(?<double>[^\"]*)\"|'(?<single>[^']*)'|(?<plain>[^\\s;]*))\\s*(?<rest>.*)");

    /** What people type first in a shell that they do not know. */
    private static final Map<String, String> ALIASES =
            Map.of("help", ".help", "\\?", ".help", "quit", ".quit", "exit", ".quit", ".exit", ".quit", "\\q", ".quit");

    /** Empty if the entry is SQL. */
    static Optional<Invocation> of(String entry) {
        String text = entry.strip();
        Matcher parts = PARTS.matcher(
                ALIASES.getOrDefault(StringUtils.stripEnd(text, "; ").toLowerCase(Locale.ROOT), text));
        if (!parts.matches()) {
            return Optional.empty();
        }
        String argument = StringUtils.firstNonEmpty(parts.group("double"), parts.group("single"), parts.group("plain"));
        return Optional.of(new Invocation(
                parts.group("name"),
                parts.group("overwrite") != null,
                StringUtils.defaultString(argument),
                parts.group("rest").equals(";") ? "" : parts.group("rest")));
    }

    /** The SQL of the one command that takes any, or empty. */
    String query() {
        return name.equals(Command.EXPORT.toString()) ? rest : "";
    }
}
