package io.dlt4j.expression;

/** What rows can be sorted by: a {@link Value}, which ascends, or a {@link SortKey}. */
public sealed interface Ordering permits Value, SortKey {
    SortKey sortKey();
}
