package io.dlt4j.internal.extract;

import io.dlt4j.ResourceContext;
import java.util.List;
import java.util.Optional;

/** What a source is told when its load takes several commits. */
record CheckpointedContext(ResourceContext stage, List<String> finished) implements ForwardingContext {
    @Override
    public Optional<List<String>> finishedPartitions() {
        return Optional.of(finished);
    }

    @Override
    public boolean spoolsAll() {
        return false;
    }
}
