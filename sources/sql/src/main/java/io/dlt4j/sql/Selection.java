package io.dlt4j.sql;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What the user asked to read, with names as they were given.
 *
 * @param included empty for all columns
 */
record Selection(
        Relation relation,
        List<String> included,
        List<String> excluded,
        List<Sql> conditions,
        Optional<Ranges> ranges,
        Optional<String> cursorColumn) {
    record Ranges(String column, int count) {}

    static Selection all(Relation relation) {
        return new Selection(relation, List.of(), List.of(), List.of(), Optional.empty(), Optional.empty());
    }

    Selection withIncluded(List<String> names) {
        return new Selection(relation, names, excluded, conditions, ranges, cursorColumn);
    }

    Selection withExcluded(List<String> names) {
        return new Selection(
                relation,
                included,
                Stream.concat(excluded.stream(), names.stream()).toList(),
                conditions,
                ranges,
                cursorColumn);
    }

    Selection withCondition(Sql condition) {
        return new Selection(
                relation,
                included,
                excluded,
                Stream.concat(conditions.stream(), Stream.of(condition)).toList(),
                ranges,
                cursorColumn);
    }

    Selection withRanges(Ranges split) {
        return new Selection(relation, included, excluded, conditions, Optional.of(split), cursorColumn);
    }

    Selection withCursorColumn(String column) {
        return new Selection(relation, included, excluded, conditions, ranges, Optional.of(column));
    }
}
