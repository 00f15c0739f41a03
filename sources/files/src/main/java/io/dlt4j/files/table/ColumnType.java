package io.dlt4j.files.table;

import io.dlt4j.schema.DataType;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;

/**
 * How a column's cells become values.
 *
 * @param reading what they are read as, unless they are text
 * @param nanos whether a timestamp is counted in nanoseconds
 */
record ColumnType(DataType type, Reading reading, boolean nanos) {
    static final ColumnType TEXT = new ColumnType(DataType.TEXT, Reading.BOOLEAN, false);

    ArrowType arrowType() {
        return nanos ? new ArrowType.Timestamp(TimeUnit.NANOSECOND, "UTC") : type.arrowType();
    }
}
