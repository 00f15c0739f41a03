package io.dlt4j.cli.report;

import io.dlt4j.cli.terminal.Counts;
import io.dlt4j.dataset.Dataset;
import io.dlt4j.destination.Bookkeeping;
import io.dlt4j.destination.StoredState;
import io.dlt4j.internal.Packed;
import io.dlt4j.internal.cursor.Cursor;
import io.dlt4j.internal.state.PipelineState;
import io.dlt4j.internal.state.ResourceState;
import io.dlt4j.schema.Layout;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Where a cursor stands. Nothing else is taken from the state, in which a resource may keep a token.
 *
 * @param upstream whether it is the cursor of what feeds the resource
 */
record CursorPosition(String pipeline, String resource, boolean upstream, String path, String value) {
    /** Python dlt marks a time or a decimal with a character of private use. */
    private static final Pattern TYPE_MARK = Pattern.compile("^\\p{Co}");

    private record Owner(String pipelineName) {}

    /** The pipelines are looked up, as Python dlt does not name them after their schemas. */
    static List<CursorPosition> read(Dataset dataset, Bookkeeping stored) {
        return dataset
                .query(dataset.table(Layout.STATES.name())
                        .expr()
                        .select("pipeline_name")
                        .distinct()
                        .orderBy("pipeline_name"))
                .fetch(Owner.class)
                .stream()
                .flatMap(owner -> stored.state(owner.pipelineName()).stream())
                .flatMap(CursorPosition::in)
                .toList();
    }

    private static Stream<CursorPosition> in(StoredState state) {
        // This refuses a later release's format, but would miss the cursors of Python dlt's further sources.
        PipelineState unused = PipelineState.of(Optional.of(state));
        return Packed.unpack(state.state())
                .path("sources")
                .valueStream()
                .flatMap(source -> source.path("resources").propertyStream())
                .flatMap(resource ->
                        in(state.pipelineName(), resource.getKey(), false, new ResourceState(resource.getValue())));
    }

    private static Stream<CursorPosition> in(String pipeline, String resource, boolean upstream, ResourceState state) {
        Stream<CursorPosition> own = state.cursors()
                .filter(cursor -> cursor.getValue().hasNonNull("last_value"))
                .map(cursor -> new CursorPosition(
                        pipeline,
                        resource,
                        upstream,
                        cursor.getKey(),
                        TYPE_MARK.matcher(Cursor.lastValue(cursor.getValue())).replaceFirst("")));
        Stream<CursorPosition> byParent = state.parentsByCursor().entrySet().stream()
                .map(cursor -> new CursorPosition(
                        pipeline,
                        resource,
                        upstream,
                        cursor.getKey(),
                        "one for each of " + Counts.of(cursor.getValue(), "parent")));
        return Stream.concat(
                Stream.concat(own, byParent),
                state.upstream().holdsAnything() ? in(pipeline, resource, true, state.upstream()) : Stream.empty());
    }
}
