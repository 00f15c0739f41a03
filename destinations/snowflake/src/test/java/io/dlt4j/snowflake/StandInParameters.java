package io.dlt4j.snowflake;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The parameters of one session of the {@link StandIn}: an account's defaults, and what the session has set. */
final class StandInParameters {
    private static final Map<String, Object> DEFAULTS = Map.of(
            "AUTOCOMMIT", true,
            "TIMEZONE", "America/Los_Angeles",
            "DATE_OUTPUT_FORMAT", "YYYY-MM-DD",
            "TIME_OUTPUT_FORMAT", "HH24:MI:SS",
            "TIMESTAMP_OUTPUT_FORMAT", "YYYY-MM-DD HH24:MI:SS.FF3 TZHTZM",
            "BINARY_OUTPUT_FORMAT", "HEX",
            "JDBC_QUERY_RESULT_FORMAT", "ARROW",
            "CLIENT_HONOR_CLIENT_TZ_FOR_TIMESTAMP_NTZ", true,
            "JDBC_USE_SESSION_TIMEZONE", true,
            "CLIENT_TELEMETRY_ENABLED", false);

    /** What Snowflake reports with each answer, of those that the tests set. */
    private static final Pattern FOR_THE_DRIVER =
            Pattern.compile("AUTOCOMMIT|TIMEZONE|.*_OUTPUT_FORMAT|(?:JDBC|CLIENT)_.*");

    private static final Pattern ASSIGNMENT = Pattern.compile("\\G(\\w+) ?= ?(?:(true|false|\\d+)|'([^']*)')(?:, |$)");

    private final Map<String, Object> set = new HashMap<>();

    StandInParameters(JsonNode login) {
        login.forEachEntry((name, value) -> set.put(name, typed(value.asText())));
        set.remove("CLIENT_TELEMETRY_ENABLED");
    }

    String value(String name) {
        return set.getOrDefault(name, DEFAULTS.getOrDefault(name, "")).toString();
    }

    /** Takes what follows {@code ALTER SESSION SET}. */
    void set(String assignments) {
        Matcher assignment = ASSIGNMENT.matcher(assignments);
        for (int end = 0; end < assignments.length(); end = assignment.end()) {
            if (!assignment.find()) {
                throw Refusal.syntax(assignments.substring(end));
            }
            set.put(
                    assignment.group(1).toUpperCase(Locale.ROOT),
                    assignment.group(2) == null ? assignment.group(3) : typed(assignment.group(2)));
        }
    }

    void unset(String names) {
        set.keySet().removeAll(Set.of(names.split(", ")));
    }

    List<Map<String, Object>> reported() {
        Map<String, Object> all = new HashMap<>(DEFAULTS);
        all.putAll(set);
        return all.entrySet().stream()
                .filter(each -> FOR_THE_DRIVER.matcher(each.getKey()).matches())
                .map(each -> Map.of("name", each.getKey(), "value", each.getValue()))
                .toList();
    }

    Map<String, Object> shown() {
        return StandInResults.shown(
                List.of("key", "value", "level"),
                Stream.concat(DEFAULTS.keySet().stream(), set.keySet().stream())
                        .distinct()
                        .sorted()
                        .map(name -> List.of(name, value(name), set.containsKey(name) ? "SESSION" : ""))
                        .toList());
    }

    private static Object typed(String value) {
        return value.matches("true|false") ? Boolean.valueOf(value) : value;
    }
}
