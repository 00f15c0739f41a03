package io.dlt4j.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Reads a database's credentials in either of dlt's forms: one URL, or its parts under the same key. */
public final class DatabaseCredentials {
    private DatabaseCredentials() {}

    /**
     * The URL at {@code key}, or else one made of {@code host}, {@code port}, {@code username}, {@code password} and
     * {@code database} below it. The table {@code query} below it adds the options that the URL does not have.
     *
     * @param scheme what that URL starts with, unless {@code drivername} says
     */
    public static Secret url(Configuration configuration, String key, String scheme) {
        String url = address(configuration, key, scheme);
        for (Map.Entry<String, String> option :
                configuration.findTable(key + ".query").entrySet()) {
            String name = encoded(option.getKey()) + "=";
            if (!url.contains("?" + name) && !url.contains("&" + name)) {
                url += (url.contains("?") ? "&" : "?") + name + encoded(option.getValue());
            }
        }
        return Secret.of(url);
    }

    private static String address(Configuration configuration, String key, String scheme) {
        Function<String, Optional<String>> part = name -> configuration.find(key + "." + name);
        Optional<String> host = part.apply("host");
        if (host.isEmpty() || configuration.find(key).isPresent()) {
            return configuration.require(key);
        }
        String login = part.apply("username").map(DatabaseCredentials::encoded).orElse("")
                + part.apply("password")
                        .map(password -> ":" + encoded(password))
                        .orElse("");
        return part.apply("drivername").orElse(scheme) + "://" + (login.isEmpty() ? "" : login + "@")
                + host.get() + part.apply("port").map(port -> ":" + port).orElse("") + "/"
                + encoded(part.apply("database").orElse(""));
    }

    private static String encoded(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }
}
