package io.dlt4j.internal.resource;

import io.dlt4j.Incremental;
import io.dlt4j.Resource;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Where a resource's records come from, and what is done to them on the way. */
public record Flow(String name, Upstream upstream, List<Step> steps, Optional<Incremental> cursor) {
    /** Where the records start. */
    public sealed interface Upstream {}

    /** At a source. */
    public record Partitions(Resource.Opener<List<Input>> inputs) implements Upstream {}

    /** At the end of another resource, whose hints tell its cursor what a repeated record is. */
    public record Fed(Flow flow, Hints hints) implements Upstream {}

    public static Flow of(String name, Upstream upstream) {
        if (name.isBlank()) {
            throw new IllegalArgumentException("A resource needs a name.");
        }
        return new Flow(name, upstream, List.of(), Optional.empty());
    }

    public Flow then(Step step) {
        return new Flow(
                name, upstream, Stream.concat(steps.stream(), Stream.of(step)).toList(), cursor);
    }

    public Flow withCursor(Incremental incremental) {
        return new Flow(name, upstream, steps, Optional.of(incremental));
    }

    /** Whether each record chooses its table. */
    public boolean isRouted() {
        return steps.stream().anyMatch(Step.Route.class::isInstance);
    }
}
