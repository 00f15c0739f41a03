package io.dlt4j.internal.resource;

import io.dlt4j.internal.naming.Names;
import io.dlt4j.internal.transform.Transform;
import java.util.List;
import java.util.Optional;

/** A resource that a run loads: where its records come from, and how they are stored. */
public record Job(Flow flow, Hints hints, List<Transform> transforms) {
    private Job(Flow.Fed feeder) {
        this(feeder.flow(), feeder.hints(), List.of());
    }

    public String name() {
        return flow.name();
    }

    /** The resource whose cursor has the last word on this one's records: itself, or the nearest that feeds it. */
    Optional<Job> cursorHolder() {
        if (flow.cursor().isPresent()) {
            return Optional.of(this);
        }
        return flow.upstream() instanceof Flow.Fed parent ? new Job(parent).cursorHolder() : Optional.empty();
    }

    /** With the primary key that its source knows, where it has none of its own; and likewise for what feeds it. */
    public Job withSourceKey() {
        if (flow.upstream() instanceof Flow.Fed fed) {
            Job feeder = new Job(fed).withSourceKey();
            return new Job(flow.withUpstream(new Flow.Fed(feeder.flow, feeder.hints)), hints, transforms);
        }
        return flow.upstream() instanceof Flow.Partitions source
                        && hints.primaryKey().isEmpty()
                        && (hints.merges() || (!flow.altersRecords() && transforms.isEmpty()))
                ? new Job(flow, hints.withPrimaryKey(source.primaryKey().get()), transforms)
                : this;
    }

    /** With its first transform left to the source, if that can do it and nothing comes between them. */
    public Job withPushdown(Names names) {
        if (transforms.isEmpty()
                || !flow.steps().isEmpty()
                || flow.cursor().isPresent()
                || !(flow.upstream() instanceof Flow.Partitions partitions
                        && partitions.inputs() instanceof Flow.OneSource one)) {
            return this;
        }
        return transforms
                .get(0)
                .pushedInto(one.source(), name(), names)
                .map(source -> new Flow.OneSource("the result of the transform of " + name(), source))
                .map(pushed -> new Job(
                        flow.withUpstream(new Flow.Partitions(pushed, partitions.primaryKey())),
                        hints,
                        transforms.subList(1, transforms.size())))
                .orElse(this);
    }
}
