package io.dlt4j.internal.normalize;

import io.dlt4j.internal.spool.Chunk;
import java.util.Comparator;

/** A value's place in source order, which is the same however the records were batched. */
record Position(Chunk.Order batch, int record, int row, int column) implements Comparable<Position> {
    private static final Comparator<Position> ORDER = Comparator.comparing(Position::batch)
            .thenComparingInt(Position::record)
            .thenComparingInt(Position::row)
            .thenComparingInt(Position::column);

    @Override
    public int compareTo(Position other) {
        return ORDER.compare(this, other);
    }

    Position orEarlier(Position other) {
        return compareTo(other) <= 0 ? this : other;
    }
}
