package io.dlt4j.transforms;

import io.dlt4j.DltException;
import io.dlt4j.internal.Spelling;
import io.dlt4j.internal.batch.Batch;
import io.dlt4j.internal.transform.Transform;
import io.dlt4j.schema.KeyPath;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Fails a run in which no record has a column that the transform names, since a misspelt one would be NULL, or stay
 * undropped, without a word. A resource with a cursor gets few records at a time, so it remembers what earlier runs saw.
 */
final class Sightings {
    private static final String STATE = "_dlt_transform_columns";

    private final Transform.Context context;
    private final List<Wish> wishes;
    private final Set<KeyPath> paths = ConcurrentHashMap.newKeySet();

    Sightings(Transform.Context context, List<Wish> wishes, List<String> optional) {
        this.context = context;
        this.wishes =
                wishes.stream().filter(wish -> !optional.contains(wish.name())).toList();
    }

    void add(Batch batch) {
        batch.rows().columns().forEach(column -> paths.add(column.path()));
        batch.rows().lists().forEach(list -> paths.add(list.path()));
    }

    void check() {
        Map<String, Object> state = context.resource().state();
        SortedSet<String> seen = new TreeSet<>();
        if (state.get(STATE) instanceof List<?> earlier) {
            earlier.forEach(name -> seen.add(String.valueOf(name)));
        }
        for (Wish wish : wishes) {
            if (paths.stream().anyMatch(path -> wish.depthIn(path, context.names()) > 0)) {
                seen.add(wish.name());
            } else if (!paths.isEmpty() && !seen.contains(wish.name())) {
                throw new DltException(
                        DltException.Kind.INVALID_QUERY,
                        "No record has a value for \"" + wish.name() + "\".",
                        Spelling.suggest(
                                        wish.name(),
                                        paths.stream()
                                                .map(context.names()::full)
                                                .sorted()
                                                .distinct()
                                                .toList())
                                + " If it may be absent, name it as optional.");
            }
        }
        if (context.resource().incremental().isPresent() && !seen.isEmpty()) {
            state.put(STATE, List.copyOf(seen));
        }
    }
}
