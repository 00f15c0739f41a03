package io.dlt4j.internal.spool;

import io.dlt4j.internal.batch.Rows;
import io.dlt4j.internal.resource.Origin;
import io.dlt4j.schema.KeyPath;
import java.util.Comparator;
import java.util.List;

/**
 * A spooled batch.
 *
 * @param table the root table's name
 * @param file within the package
 */
public record Chunk(String table, Order order, Origin origin, String file, Segment records) {

    public Chunk movedTo(Order otherOrder, String otherFile) {
        return new Chunk(table, otherOrder, origin, otherFile, records);
    }

    /** A batch's place in source order. */
    public record Order(int resource, int partition, int batch) implements Comparable<Order> {
        private static final Comparator<Order> ORDER = Comparator.comparingInt(Order::resource)
                .thenComparingInt(Order::partition)
                .thenComparingInt(Order::batch);

        @Override
        public int compareTo(Order other) {
            return ORDER.compare(this, other);
        }
    }

    /** One of the batch's {@link Rows}: an IPC stream that starts at {@code offset}. */
    public record Segment(KeyPath path, boolean declared, int rows, long offset, List<Segment> lists) {}
}
