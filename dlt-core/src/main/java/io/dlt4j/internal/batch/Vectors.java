package io.dlt4j.internal.batch;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.dlt4j.schema.DataType;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.TimeMicroVector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.types.pojo.Field;

/** Reads and rearranges vectors of the Arrow types that {@link DataType#arrowType} names. */
public final class Vectors {
    private Vectors() {}

    /**
     * A value that is not NULL, as a {@code String} (text and JSON), {@code Long}, {@code Double}, {@code Float},
     * {@code BigDecimal}, {@code Boolean}, {@code Instant}, {@code LocalDateTime}, {@code LocalDate}, {@code LocalTime}
     * or {@code byte[]}.
     */
    public static Object get(FieldVector vector, DataType type, int row) {
        return switch (type.kind()) {
            case TEXT, JSON -> new String(((VarCharVector) vector).get(row), UTF_8);
            case BIGINT -> ((BaseIntVector) vector).getValueAsLong(row);
            case DOUBLE, DECIMAL, BOOL, BINARY -> vector.getObject(row);
            case TIMESTAMP -> {
                Instant instant = Times.ofMicros(((TimeStampVector) vector).get(row));
                yield type.zoned() ? instant : LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
            }
            case DATE -> LocalDate.ofEpochDay(((DateDayVector) vector).get(row));
            case TIME -> LocalTime.ofNanoOfDay(((TimeMicroVector) vector).get(row) * 1_000);
        };
    }

    /** The values at {@code rows}, in that order, with NULL for a negative row. */
    public static FieldVector take(FieldVector vector, int[] rows, Arena arena) {
        FieldVector taken = like(vector, rows.length, arena);
        for (int index = 0; index < rows.length; index++) {
            if (rows[index] >= 0) {
                taken.copyFromSafe(rows[index], index, vector);
            }
        }
        taken.setValueCount(rows.length);
        return taken;
    }

    /** An empty vector of the same type, with room for so many rows. */
    static FieldVector like(FieldVector vector, int rows, Arena arena) {
        FieldVector empty = arena.vector(Field.nullable("", vector.getField().getType()));
        empty.setInitialCapacity(rows);
        empty.allocateNew();
        return empty;
    }

    /** The rows that have a value. */
    public static BitSet present(FieldVector vector) {
        int rows = vector.getValueCount();
        BitSet present = BitSet.valueOf(vector.getValidityBuffer().nioBuffer(0, (rows + 7) >> 3));
        present.clear(rows, rows + Byte.SIZE);
        return present;
    }

    /** A batch that shares the vectors' memory. The caller closes it. */
    public static ArrowRecordBatch batch(int rows, List<FieldVector> vectors) {
        List<ArrowFieldNode> nodes = new ArrayList<>();
        List<ArrowBuf> buffers = new ArrayList<>();
        for (FieldVector vector : vectors) {
            nodes.add(new ArrowFieldNode(rows, vector.getNullCount()));
            buffers.addAll(vector.getFieldBuffers());
        }
        return new ArrowRecordBatch(rows, nodes, buffers);
    }
}
