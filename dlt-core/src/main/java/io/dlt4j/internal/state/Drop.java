package io.dlt4j.internal.state;

import java.util.List;

/** The resources whose tables and state a commit removes first. */
public record Drop(boolean everything, List<String> resources) {
    public static final Drop NOTHING = of(List.of());
    public static final Drop EVERYTHING = new Drop(true, List.of());

    public static Drop of(List<String> resources) {
        return new Drop(false, resources);
    }

    public boolean covers(String resource) {
        return everything || resources.contains(resource);
    }
}
