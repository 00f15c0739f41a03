package io.dlt4j.cli.pipelinefile;

import io.dlt4j.config.Configuration;
import io.dlt4j.config.Secret;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Fills in a pipeline file's {@code ${NAME}}, and takes the values out of messages again, as any may be a secret. */
public final class Placeholders {
    /** A shorter value is no secret worth the name, and would be found in the message's own words. */
    private static final int SHORTEST_HIDDEN = 4;

    private final Map<String, Secret> used = new ConcurrentHashMap<>();

    String fill(String text, Configuration configuration) {
        return configuration.expand(text, used::put);
    }

    /** The message with each value that was filled in spelled as its placeholder. */
    public String restore(String message) {
        List<Map.Entry<String, Secret>> longestFirst = used.entrySet().stream()
                .filter(value -> value.getValue().reveal().length() >= SHORTEST_HIDDEN)
                .sorted(Comparator.comparing(value -> -value.getValue().reveal().length()))
                .toList();
        for (Map.Entry<String, Secret> value : longestFirst) {
            message = value.getValue().redact(message, value.getKey());
        }
        return message;
    }
}
