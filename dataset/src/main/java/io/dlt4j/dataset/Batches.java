package io.dlt4j.dataset;

import io.dlt4j.DltException;
import io.dlt4j.expression.Column;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.TimeStampNanoVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/** An engine's result under the table's own names and types, with every failure a {@link DltException}. */
final class Batches extends ArrowReader {
    private final ArrowReader source;
    private final List<Column> columns;
    private final Session session;
    private final Runnable closer = this::close;
    private boolean closed;

    Batches(ArrowReader source, List<Column> columns, BufferAllocator allocator, Session session) {
        super(allocator);
        this.source = source;
        this.columns = columns;
        this.session = session;
        session.closeAtEnd(closer);
    }

    @Override
    public synchronized boolean loadNextBatch() {
        if (closed) {
            throw Statements.invalid("This result is closed.", "Read it before closing it or its dataset.");
        }
        if (Thread.currentThread().isInterrupted()) {
            throw new DltException(DltException.Kind.CANCELLED, "The query was cancelled.", "");
        }
        try {
            prepareLoadNextBatch();
            if (!source.loadNextBatch()) {
                return false;
            }
            loadRecordBatch(new VectorUnloader(source.getVectorSchemaRoot()).getRecordBatch());
            return true;
        } catch (IOException e) {
            throw failure(e);
        }
    }

    @Override
    public VectorSchemaRoot getVectorSchemaRoot() {
        try {
            return super.getVectorSchemaRoot();
        } catch (IOException e) {
            throw failure(e);
        }
    }

    @Override
    public long bytesRead() {
        return source.bytesRead();
    }

    @Override
    public synchronized void close() {
        if (!closed) {
            closed = true;
            session.forget(closer);
            try {
                super.close();
            } catch (IOException e) {
                throw failure(e);
            }
        }
    }

    @Override
    protected void closeReadSource() throws IOException {
        source.close();
    }

    /** The one type that an engine may give in another form is a timestamp, if it holds nanoseconds. */
    @Override
    protected Schema readSchema() throws IOException {
        List<FieldVector> vectors = source.getVectorSchemaRoot().getFieldVectors();
        List<Field> fields = new ArrayList<>();
        for (Column column : columns) {
            FieldVector vector = vectors.get(fields.size());
            fields.add(
                    vector instanceof TimeStampNanoVector
                            ? Field.nullable(column.name(), vector.getField().getType())
                            : column.type().arrowField(column.name()));
        }
        return new Schema(fields);
    }

    private static DltException failure(IOException cause) {
        return new DltException(
                DltException.Kind.QUERY_FAILED, "Cannot read the result: " + cause.getMessage(), "", cause);
    }
}
