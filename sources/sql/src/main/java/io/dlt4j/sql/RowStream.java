package io.dlt4j.sql;

import io.dlt4j.jdbc.JdbcColumn;
import io.dlt4j.jdbc.JdbcReader;
import java.io.IOException;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Schema;

/** The batches of one statement. It holds a borrowed session until it is closed. */
final class RowStream extends ArrowReader {
    /** Nothing is known of the rows' size yet. */
    private static final int FIRST_FETCH = 2;

    private final Sessions sessions;
    private final String action;
    private final Session session;
    private final JdbcReader reader;
    private boolean ended;
    private boolean sound = true;

    RowStream(Sessions sessions, String action, Sql sql, List<JdbcColumn> columns, BufferAllocator allocator) {
        super(allocator);
        this.sessions = sessions;
        this.action = action;
        this.session = sessions.borrow();
        try {
            PreparedStatement statement = session.prepare(sql);
            statement.setFetchSize(FIRST_FETCH);
            this.reader = JdbcReader.bounded(statement.executeQuery(), columns, allocator);
        } catch (SQLException | RuntimeException e) {
            sessions.giveBack(session, false);
            throw sessions.failure(action, e);
        }
    }

    @Override
    public boolean loadNextBatch() {
        try {
            ended = !reader.loadNextBatch();
            return !ended;
        } catch (IOException e) {
            sound = false;
            throw sessions.failure(action, e.getCause() instanceof SQLException cause ? cause : e);
        }
    }

    @Override
    public VectorSchemaRoot getVectorSchemaRoot() throws IOException {
        return reader.getVectorSchemaRoot();
    }

    @Override
    public long bytesRead() {
        return reader.bytesRead();
    }

    @Override
    protected Schema readSchema() throws IOException {
        return getVectorSchemaRoot().getSchema();
    }

    @Override
    protected void closeReadSource() throws IOException {
        if (!ended && session.dialect().drainsResults()) {
            sessions.discard(session);
            reader.close(false);
            return;
        }
        try {
            reader.close();
        } finally {
            sessions.giveBack(session, sound);
        }
    }
}
