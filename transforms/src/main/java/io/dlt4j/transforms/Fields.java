package io.dlt4j.transforms;

import io.dlt4j.internal.batch.Arena;
import io.dlt4j.internal.batch.VectorBuilder;
import io.dlt4j.schema.DataType;
import java.util.Collection;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorLoader;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/** Makes vectors that have a field's name and marks, in an arena's memory. */
final class Fields {
    private Fields() {}

    /** The same values, copied only if their memory is a user's own, which Arrow cannot share. */
    static FieldVector shared(FieldVector vector, Field field, Arena arena) {
        int rows = vector.getValueCount();
        if (rows == 0
                || !vector.getAllocator().getRoot().equals(arena.allocator().getRoot())) {
            return taken(vector, IntStream.range(0, rows).toArray(), field, arena);
        }
        FieldVector shared = arena.vector(field);
        try (ArrowRecordBatch buffers = new VectorUnloader(VectorSchemaRoot.of(vector)).getRecordBatch()) {
            new VectorLoader(VectorSchemaRoot.of(shared)).load(buffers);
        }
        return shared;
    }

    static FieldVector taken(FieldVector vector, int[] rows, Field field, Arena arena) {
        FieldVector taken = arena.vector(field);
        taken.setInitialCapacity(rows.length);
        taken.allocateNew();
        for (int index = 0; index < rows.length; index++) {
            taken.copyFromSafe(rows[index], index, vector);
        }
        taken.setValueCount(rows.length);
        return taken;
    }

    /** From values that have been converted to the type. */
    static FieldVector built(Field field, DataType type, int rows, IntFunction<@Nullable Object> values, Arena arena) {
        VectorBuilder builder = new VectorBuilder(type, rows);
        for (int row = 0; row < rows; row++) {
            Object value = values.apply(row);
            if (value != null) {
                builder.set(row, value);
            }
        }
        return shared(builder.build(rows, arena), field, arena);
    }

    /** The vectors side by side. It need not be closed, since their arena owns them. */
    static VectorSchemaRoot root(Collection<FieldVector> vectors, int rows) {
        return new VectorSchemaRoot(vectors.stream().map(FieldVector::getField).toList(), List.copyOf(vectors), rows);
    }
}
