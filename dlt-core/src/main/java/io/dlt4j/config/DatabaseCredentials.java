package io.dlt4j.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a database's credentials in either of dlt's forms: one URL, or its parts under the same key. */
public final class DatabaseCredentials {
    private static final Pattern USER_ALONE = Pattern.compile("[\\w+]+://[^:/@]+(?=@[^@]*$)");

    /** People write these beside the host, and passing them over would leave a connection unprotected. */
    private static final List<String> POSTGRES_TLS = List.of("sslmode", "sslrootcert", "sslcert", "sslkey");

    private DatabaseCredentials() {}

    /**
     * The URL at {@code key}, or one made of {@code host}, {@code port}, {@code username}, {@code password} and
     * {@code database} below it, whichever is found first. A {@code password} without a {@code host} completes a URL
     * that has a user and no password. The table {@code query} below the key adds the options that the URL does not have.
     *
     * @param scheme what that URL starts with, unless {@code drivername} says
     */
    public static Secret url(Configuration configuration, String key, String scheme) {
        Map<String, String> options = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        options.putAll(configuration.findTable(key + ".query"));
        Function<String, Optional<String>> part = name -> configuration.find(key + "." + name);
        String url = hasParts(configuration, key)
                ? joined(configuration.require(key + ".host"), part, scheme)
                : completed(configuration.require(key), part);
        if (url.startsWith("postgres")) {
            POSTGRES_TLS.forEach(name -> part.apply(name).ifPresent(value -> options.putIfAbsent(name, value)));
        }
        for (Map.Entry<String, String> option : options.entrySet()) {
            String name = encoded(option.getKey()) + "=";
            if (!url.contains("?" + name) && !url.contains("&" + name)) {
                url += (url.contains("?") ? "&" : "?") + name + encoded(option.getValue());
            }
        }
        return Secret.of(url);
    }

    private static boolean hasParts(Configuration configuration, String key) {
        return configuration
                .firstSet(List.of(key, key + ".host"))
                .map(first -> !first.equals(key))
                .orElseGet(() -> configuration
                        .firstSet(List.of(key + ".username", key + ".database"))
                        .isPresent());
    }

    private static String joined(String host, Function<String, Optional<String>> part, String scheme) {
        String login = part.apply("username").map(DatabaseCredentials::encoded).orElse("")
                + part.apply("password")
                        .map(password -> ":" + encoded(password))
                        .orElse("");
        return part.apply("drivername").orElse(scheme) + "://" + (login.isEmpty() ? "" : login + "@")
                + host + part.apply("port").map(port -> ":" + port).orElse("") + "/"
                + encoded(part.apply("database").orElse(""));
    }

    /** A password beside a host is that host's, and must not go to the URL's. */
    private static String completed(String url, Function<String, Optional<String>> part) {
        Matcher user = USER_ALONE.matcher(url);
        return part.apply("password")
                .filter(unused -> part.apply("host").isEmpty() && user.lookingAt())
                .map(password -> user.group() + ":" + encoded(password) + url.substring(user.end()))
                .orElse(url);
    }

    private static String encoded(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }
}
