package io.dlt4j.expression;

import java.util.Arrays;
import java.util.List;

/** A value with a direction. NULLs come last in either direction, and text sorts by code point. */
public final class SortKey implements Ordering {
    private final Node.Sort sort;

    SortKey(Node.Sort sort) {
        Operand.COMPARABLE.require(sort.value(), "An order");
        this.sort = sort;
    }

    public SortKey nullsFirst() {
        return new SortKey(new Node.Sort(sort.value(), sort.descending(), true));
    }

    @Override
    public SortKey sortKey() {
        return this;
    }

    static List<Node.Sort> sorts(Ordering... keys) {
        return Arrays.stream(keys).map(key -> key.sortKey().sort).toList();
    }
}
