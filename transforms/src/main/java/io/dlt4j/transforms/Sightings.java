package io.dlt4j.transforms;

import io.dlt4j.DltException;
import io.dlt4j.internal.Spelling;
import io.dlt4j.internal.batch.Batch;
import io.dlt4j.internal.batch.Column;
import io.dlt4j.internal.batch.Rows;
import io.dlt4j.internal.naming.Names;
import io.dlt4j.internal.transform.Transform;
import io.dlt4j.schema.DataType;
import io.dlt4j.schema.KeyPath;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Fails a run in which no record has a column that the transform names, since a misspelt one would be NULL, or stay
 * undropped, without a word. A resource with a cursor gets few records at a time, so it remembers what earlier runs saw,
 * as a load with checkpoints does.
 */
final class Sightings {
    private static final String STATE = "_dlt_transform_columns";

    private final Transform.Context context;
    private final List<Wish> wishes;
    private final List<String> newNames;
    private final List<String> optional;
    private final Set<KeyPath> paths = ConcurrentHashMap.newKeySet();
    private final Set<KeyPath> documents = ConcurrentHashMap.newKeySet();

    /** @param newNames the columns that the transform makes */
    Sightings(Transform.Context context, List<Wish> wishes, List<String> newNames, List<String> optional) {
        this.context = context;
        this.wishes = wishes;
        this.newNames = newNames;
        this.optional = optional;
    }

    void add(Batch batch) {
        add(batch.rows(), KeyPath.EMPTY);
    }

    /** What an executor has seen, for the driver, which checks. */
    record Seen(Set<KeyPath> paths, Set<KeyPath> documents) {}

    Seen seen() {
        return new Seen(Set.copyOf(paths), Set.copyOf(documents));
    }

    void add(Seen elsewhere) {
        paths.addAll(elsewhere.paths());
        documents.addAll(elsewhere.documents());
    }

    void check() {
        Map<String, Object> state = context.resource().state();
        Set<String> seen = context.sighted();
        if (state.get(STATE) instanceof List<?> earlier) {
            earlier.forEach(name -> seen.add(String.valueOf(name)));
        }
        for (Wish wish : wishes) {
            if (paths.stream().anyMatch(path -> wish.depthIn(path, context.names()) > 0)) {
                seen.add(wish.name());
            } else if (!paths.isEmpty()) {
                checkAbsent(wish.name(), seen.contains(wish.name()));
            }
        }
        if (context.resource().incremental().isPresent() && !seen.isEmpty()) {
            state.put(STATE, seen.stream().sorted().toList());
        }
    }

    private void add(Rows rows, KeyPath list) {
        for (Column column : rows.columns()) {
            KeyPath path = list.then(column.path());
            paths.add(path);
            if (column.type().type().equals(DataType.JSON)) {
                documents.add(path);
            }
        }
        for (Rows items : rows.lists()) {
            paths.add(list.then(items.path()));
            add(items, list.then(items.path()));
        }
    }

    /** A key that is there but out of reach is not absent, and dropping it would do nothing. */
    private void checkAbsent(String name, boolean seenBefore) {
        for (KeyPath document : documents) {
            if (isInside(name, document)) {
                throw invalid(
                        "\"" + name + "\" is inside " + document + ", which is kept whole as JSON.",
                        "Read it with json(\"" + document + "\").get(...), or drop all of " + document + ".");
            }
        }
        if (seenBefore) {
            return;
        }
        for (String made : newNames) {
            if (isInside(name, Names.keys(made))) {
                throw invalid(
                        "\"" + name + "\" is inside " + made + ", a name that the transform gives.",
                        "Name the key as the records do, before its object is renamed.");
            }
        }
        if (!optional.contains(name)) {
            List<String> present = paths.stream()
                    .map(context.names()::full)
                    .sorted()
                    .distinct()
                    .toList();
            throw invalid(
                    "No record has a value for \"" + name + "\".",
                    Spelling.suggest(name, present) + " If it may be absent, name it as optional.");
        }
    }

    private boolean isInside(String name, KeyPath object) {
        return context.names()
                .group(Names.keys(name))
                .startsWith(context.names().group(object) + "__");
    }

    private static DltException invalid(String problem, String remedy) {
        return new DltException(DltException.Kind.INVALID_QUERY, problem, remedy);
    }
}
