package io.dlt4j.internal.spool;

import io.dlt4j.internal.resource.Hints;
import io.dlt4j.internal.state.Drop;
import io.dlt4j.internal.state.StateChange;
import io.dlt4j.schema.Naming;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * All that a commit needs to know of an extraction. It is stored as JSON, under the names of these components.
 *
 * @param drop what the commit removes first
 * @param chunks in source order
 */
public record Manifest(String dataset, Naming naming, Drop drop, List<Extracted> resources, List<Chunk> chunks) {

    /**
     * What became of one resource.
     *
     * @param table its root table, unless each record chose one
     * @param skipped the records that its cursor left out, if it has one
     */
    public record Extracted(
            String name, Optional<String> table, Hints hints, StateChange state, Optional<Long> skipped) {}

    /** For each resource with a cursor, the records that it left out. */
    public Map<String, Long> skipped() {
        Map<String, Long> skipped = new LinkedHashMap<>();
        resources.forEach(resource -> resource.skipped().ifPresent(records -> skipped.put(resource.name(), records)));
        return skipped;
    }

    /** For each resource, the records that are in the package. */
    public Map<String, Long> records() {
        Map<String, Long> records = new LinkedHashMap<>();
        resources.forEach(resource -> records.put(resource.name(), 0L));
        chunks.forEach(chunk -> records.merge(
                resources.get(chunk.order().resource()).name(),
                (long) chunk.records().rows(),
                Long::sum));
        return records;
    }
}
