package io.dlt4j.config;

import java.util.HashMap;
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
        String wanted = name(key);
        return variables.entrySet().stream()
                .filter(variable -> variable.getKey().equalsIgnoreCase(wanted)
                        && !variable.getValue().isEmpty())
                .min(Map.Entry.comparingByKey())
                .map(Map.Entry::getValue);
    }

    /** A name in capitals is put in lower case. Any other stays as it is, since drivers mind the case. */
    @Override
    public Map<String, String> findTable(List<String> key) {
        String prefix = name(key) + "__";
        Map<String, String> table = new HashMap<>();
        variables.forEach((variable, value) -> {
            if (variable.regionMatches(true, 0, prefix, 0, prefix.length()) && !value.isEmpty()) {
                String name = variable.substring(prefix.length());
                table.put(name.equals(name.toUpperCase(Locale.ROOT)) ? name.toLowerCase(Locale.ROOT) : name, value);
            }
        });
        return table;
    }

    @Override
    public String place(List<String> key) {
        return "the environment variable " + name(key);
    }

    private static String name(List<String> key) {
        return String.join("__", key).replace('-', '_').toUpperCase(Locale.ROOT);
    }
}
