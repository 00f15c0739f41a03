package io.dlt4j.transforms;

import static java.util.stream.Collectors.joining;

import io.dlt4j.dataset.Relation;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/** A relation's rows as text that is short to compare. */
final class Fetched {
    private Fetched() {}

    static List<String> rows(Relation relation) {
        return relation.fetch().stream()
                .map(row -> IntStream.range(0, relation.columns().size())
                        .mapToObj(column -> Objects.toString(row.get(column)))
                        .collect(joining("|")))
                .toList();
    }

    static List<String> rows(SqlTask.Result result) {
        try (result) {
            return rows(result.relation());
        }
    }
}
