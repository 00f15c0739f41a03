package io.dlt4j.parquet;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.BitVectorHelper;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageWriter;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.column.values.ValuesWriter;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.PrimitiveType;

/**
 * One column of one row group. It cuts its own pages, whereas Parquet's column writers must all be given a row before
 * any gets the next, so that each column can take a whole vector on a thread of its own.
 */
final class ColumnChunk {
    private static final int PAGE_ROWS = 20_000;
    private static final int PAGE_BYTES = 1 << 20;

    private final PrimitiveType type;
    private final PageWriter pages;
    private final ValuesWriter presence;
    private final ValuesWriter values;
    private Statistics<?> statistics;
    private byte[] scratch = new byte[DecimalVector.TYPE_WIDTH];
    private int pageRows;

    ColumnChunk(ColumnDescriptor column, ParquetProperties properties, PageWriter pages) {
        this.type = column.getPrimitiveType();
        this.pages = pages;
        this.presence = properties.newDefinitionLevelWriter(column);
        this.values = properties.newValuesWriter(column);
        this.statistics = Statistics.createStats(type);
    }

    void write(FieldVector vector, int rows) throws IOException {
        ArrowBuf validity = vector.getValidityBuffer();
        for (int row = 0; row < rows; row++) {
            int present = BitVectorHelper.get(validity, row);
            presence.writeInteger(present);
            if (present == 0) {
                statistics.incrementNumNulls();
            } else {
                writeValue(vector, row);
            }
            if (++pageRows == PAGE_ROWS || values.getBufferedSize() >= PAGE_BYTES) {
                endPage();
            }
        }
    }

    /** About how much memory it holds. */
    long bytes() {
        return pages.getMemSize() + values.getBufferedSize();
    }

    void finish() throws IOException {
        if (pageRows > 0) {
            endPage();
        }
        DictionaryPage dictionary = values.toDictPageAndClose();
        if (dictionary != null) {
            pages.writeDictionaryPage(dictionary);
        }
    }

    private void writeValue(FieldVector vector, int row) {
        ArrowBuf data = vector.getDataBuffer();
        switch (type.getPrimitiveTypeName()) {
            case BINARY -> {
                BaseVariableWidthVector varying = (BaseVariableWidthVector) vector;
                int start = varying.getStartOffset(row);
                int length = varying.getEndOffset(row) - start;
                if (length > scratch.length) {
                    scratch = new byte[length];
                }
                data.getBytes(start, scratch, 0, length);
                writeScratch(length);
            }
            case FIXED_LEN_BYTE_ARRAY -> {
                // Arrow's decimals start with their lowest byte, and Parquet's with their highest.
                long start = offset(vector, row);
                ByteBuffer.wrap(scratch)
                        .putLong(data.getLong(start + Long.BYTES))
                        .putLong(data.getLong(start));
                writeScratch(DecimalVector.TYPE_WIDTH);
            }
            case INT32 -> {
                int value = vector instanceof BaseIntVector integers
                        ? (int) integers.getValueAsLong(row)
                        : data.getInt(offset(vector, row));
                values.writeInteger(value);
                statistics.updateStats(value);
            }
            case INT64 -> {
                long value = data.getLong(offset(vector, row));
                values.writeLong(value);
                statistics.updateStats(value);
            }
            case FLOAT -> {
                float value = data.getFloat(offset(vector, row));
                values.writeFloat(value);
                statistics.updateStats(value);
            }
            case DOUBLE -> {
                double value = data.getDouble(offset(vector, row));
                values.writeDouble(value);
                statistics.updateStats(value);
            }
            case BOOLEAN -> {
                boolean value = ((BitVector) vector).get(row) != 0;
                values.writeBoolean(value);
                statistics.updateStats(value);
            }
            case INT96 -> throw new AssertionError(type);
        }
    }

    private static long offset(FieldVector vector, int row) {
        return (long) row * ((BaseFixedWidthVector) vector).getTypeWidth();
    }

    private void writeScratch(int length) {
        Binary value = Binary.fromReusedByteArray(scratch, 0, length);
        values.writeBytes(value);
        statistics.updateStats(value);
    }

    private void endPage() throws IOException {
        // Taking the bytes is what decides between a dictionary and plain values, so it comes before the encoding.
        BytesInput page = BytesInput.concat(presence.getBytes(), values.getBytes());
        pages.writePage(page, pageRows, pageRows, statistics, Encoding.RLE, Encoding.RLE, values.getEncoding());
        presence.reset();
        values.reset();
        statistics = Statistics.createStats(type);
        pageRows = 0;
    }
}
