package io.dlt4j.sql;

import io.dlt4j.internal.batch.ForwardingReader;
import io.dlt4j.jdbc.JdbcColumn;
import io.dlt4j.jdbc.JdbcReader;
import java.io.IOException;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;

/** The batches of one statement. It holds a borrowed session until it is closed. */
final class RowStream extends ForwardingReader {
    /** Nothing is known of the rows' size yet. */
    private static final int FIRST_FETCH = 2;

    private final Sessions sessions;
    private final String action;
    private final Session session;
    private boolean ended;
    private boolean sound = true;

    private RowStream(Sessions sessions, String action, Session session, JdbcReader reader, BufferAllocator allocator) {
        super(reader, allocator);
        this.sessions = sessions;
        this.action = action;
        this.session = session;
    }

    static RowStream open(
            Sessions sessions, String action, Sql sql, List<JdbcColumn> columns, BufferAllocator allocator) {
        Session session = sessions.borrow();
        try {
            PreparedStatement statement = session.prepare(sql);
            statement.setFetchSize(FIRST_FETCH);
            return new RowStream(
                    sessions,
                    action,
                    session,
                    JdbcReader.bounded(statement.executeQuery(), columns, allocator),
                    allocator);
        } catch (SQLException | RuntimeException e) {
            Exception cause = session.cause(sql, e);
            sessions.giveBack(session, false);
            throw sessions.failure(action, cause);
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
