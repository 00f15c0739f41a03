package io.dlt4j.rest;

import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads {@code Link} headers (RFC 8288). */
final class Links {
    private static final Pattern LINK = Pattern.compile("<([^>]*)>((?:[^\"<]++|\"(?:[^\"\\\\]++|\\\\.)*+\")*+)");
    private static final Pattern PARAMETER =
            Pattern.compile(";\\s*([\\w*-]+)\\s*=\\s*(?:\"((?:[^\"\\\\]++|\\\\.)*+)\"|([^;,\\s]*))");

    private Links() {}

    static Optional<String> find(Reply reply, String relation) {
        return reply.headers().values("Link").stream()
                .flatMap(header -> LINK.matcher(header).results())
                .filter(link -> relations(link.group(2)).anyMatch(relation::equalsIgnoreCase))
                .map(link -> link.group(1).strip())
                .filter(url -> !url.isEmpty())
                .findFirst();
    }

    private static Stream<String> relations(String parameters) {
        return PARAMETER
                .matcher(parameters)
                .results()
                .filter(parameter -> parameter.group(1).equalsIgnoreCase("rel"))
                .map(parameter -> Objects.requireNonNullElse(parameter.group(2), parameter.group(3)))
                .flatMap(names -> Stream.of(names.replace("'", "").split("\\s+")));
    }
}
