package io.dlt4j.config;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Environment variables, named as dlt names them: {@code DESTINATION__POSTGRES__CREDENTIALS}. */
final class EnvironmentProvider implements ConfigProvider {
    private final Map<String, String> variables;

    EnvironmentProvider(Map<String, String> variables) {
        this.variables = Map.copyOf(variables);
    }

    /** An empty variable counts as unset, since that is what a scheduler passes for a secret that it lacks. */
    @Override
    public Optional<String> find(List<String> key) {
        return variables.entrySet().stream()
                .filter(variable -> variable.getKey().equalsIgnoreCase(name(key))
                        && !variable.getValue().isEmpty())
                .min(Map.Entry.comparingByKey())
                .map(Map.Entry::getValue);
    }

    @Override
    public String place(List<String> key) {
        return "the environment variable " + name(key);
    }

    private static String name(List<String> key) {
        return String.join("__", key).replace('-', '_').toUpperCase(Locale.ROOT);
    }
}
