package io.dlt4j.cli;

import io.dlt4j.Pipeline;
import io.dlt4j.destination.Bookkeeping;
import io.dlt4j.internal.state.Drop;
import io.dlt4j.internal.state.Snapshot;
import io.dlt4j.schema.DatasetSchema;
import io.dlt4j.schema.Naming;
import java.util.List;
import java.util.Set;

/**
 * What a drop would take from a dataset, to be told to the user before it does.
 *
 * @param known every resource for which the pipeline has stored anything
 */
record Removal(Pipeline pipeline, Set<String> known, List<String> resources, Set<String> tables) {
    static Removal of(Pipeline pipeline, Drop drop) {
        try (Bookkeeping stored = pipeline.destination().read(pipeline.dataset())) {
            Naming naming = stored.schemas().stream()
                    .filter(schema -> schema.schemaName().equals(pipeline.name()))
                    .reduce((earlier, later) -> later)
                    .map(schema -> DatasetSchema.parse(schema.schema()).naming())
                    .orElse(Naming.SNAKE_CASE);
            Snapshot snapshot = new Snapshot(stored, pipeline.name(), pipeline.dataset(), naming);
            Set<String> known = snapshot.resourceNames();
            return new Removal(
                    pipeline,
                    known,
                    drop.everything() ? List.copyOf(known) : drop.resources(),
                    snapshot.droppedBy(drop));
        }
    }

    /** As in "the tables a, a__b and any cursor of a from the dataset raw at duckdb:shop.duckdb". */
    @Override
    public String toString() {
        return (tables.isEmpty()
                        ? ""
                        : (tables.size() == 1 ? "the table " : "the tables ") + String.join(", ", tables) + " and ")
                + "any cursor of " + String.join(", ", resources) + " from the dataset " + pipeline.dataset() + " at "
                + pipeline.destination();
    }
}
