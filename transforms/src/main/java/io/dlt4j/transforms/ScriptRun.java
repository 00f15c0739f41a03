package io.dlt4j.transforms;

import io.dlt4j.DltException;
import io.dlt4j.compiler.SqlText;
import io.dlt4j.dataset.Relation;
import io.dlt4j.jdbc.JdbcParameters;
import java.io.IOException;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBResultSet;
import org.duckdb.DuckDBResultSetMetaData;
import org.duckdb.StatementReturnType;
import org.jspecify.annotations.Nullable;

/** Runs a script in a workspace, on one connection, and keeps what its last statement gives as a table. */
final class ScriptRun {
    private static final String RESULT = "_dlt_result";
    private static final String RETURNED = "_dlt_returned";
    private static final int BATCH_ROWS = 8_192;
    private static final Set<String> QUERIES = Set.of("SELECT", "WITH", "FROM", "VALUES", "TABLE", "PIVOT", "UNPIVOT");
    private static final Pattern RETURNING = Pattern.compile("(?i)\\bRETURNING\\b");

    private final Workspace workspace;
    private final DuckDBConnection connection;
    private final Deque<List<List<@Nullable Object>>> parameters;
    private boolean hasResult;

    private ScriptRun(Workspace workspace, DuckDBConnection connection, Parameters parameters) {
        this.workspace = workspace;
        this.connection = connection;
        this.parameters = new ArrayDeque<>(parameters.entries());
    }

    /** The result, which lasts as long as the workspace. */
    static Relation result(Script script, Parameters parameters, Workspace workspace) {
        List<Script.Statement> statements = script.statements();
        Script.Statement last = statements.get(statements.size() - 1);
        try (DuckDBConnection connection = workspace.connect()) {
            ScriptRun run = new ScriptRun(workspace, connection, parameters);
            statements.subList(0, statements.size() - 1).forEach(each -> each.run(sql -> run.execute(sql, false)));
            last.run(sql -> run.execute(sql, true));
        } catch (SQLException e) {
            throw Workspace.explain(e);
        }
        if (workspace
                        .dataset()
                        .query("SELECT 1 FROM duckdb_tables() WHERE table_name = ?", RESULT)
                        .count()
                == 0) {
            throw invalid(last.place() + ": A transaction is still open.", "COMMIT it before the last statement.");
        }
        return workspace.dataset().table(RESULT);
    }

    /** A statement is prepared only now, since it may need what those before it have made. */
    private void execute(String sql, boolean last) {
        if (Thread.currentThread().isInterrupted()) {
            throw new DltException(DltException.Kind.CANCELLED, "The SQL was cancelled before this statement.", "");
        }
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            List<List<@Nullable Object>> rows =
                    rows(statement.getParameterMetaData().getParameterCount(), last);
            boolean isQuery = QUERIES.contains(SqlText.keyword(sql))
                    && !RETURNING.matcher(SqlText.code(sql)).find()
                    && ((DuckDBResultSetMetaData) statement.getMetaData()).getReturnType()
                            == StatementReturnType.QUERY_RESULT;
            long changed = 0;
            for (List<@Nullable Object> row : rows) {
                if (last && isQuery) {
                    keep(sql, row);
                    continue;
                }
                JdbcParameters.bind(statement, row);
                if (!statement.execute()) {
                    changed += Math.max(0, statement.getLargeUpdateCount());
                } else if (last) {
                    keepReturned(statement.getResultSet().unwrap(DuckDBResultSet.class));
                }
            }
            if (last && !hasResult) {
                keep("SELECT " + changed + "::BIGINT AS count", List.of());
            }
        } catch (SQLException | IOException e) {
            throw Workspace.explain(e);
        }
    }

    /** The values for each execution of a statement with so many marks. */
    private List<List<@Nullable Object>> rows(int marks, boolean last) {
        if (marks > 0 && parameters.isEmpty()) {
            throw wrongCount("This statement takes " + counted(marks) + ", and none are left for it.");
        }
        List<List<@Nullable Object>> rows = marks == 0 ? List.of(List.of()) : parameters.remove();
        for (int row = 0; row < rows.size(); row++) {
            if (rows.get(row).size() != marks) {
                throw wrongCount("This statement takes " + counted(marks) + ", and "
                        + (rows.size() == 1 ? "was given " : "row " + (row + 1) + " has ")
                        + rows.get(row).size() + ".");
            }
        }
        if (last && !parameters.isEmpty()) {
            throw wrongCount("This is the last statement, and parameters for " + parameters.size() + " more are left.");
        }
        return rows;
    }

    /** Adds a query's rows to the result. An insert would round them to the types of the rows before. */
    private void keep(String query, List<@Nullable Object> values) throws SQLException {
        String table = Workspace.qualified(RESULT);
        String sql = "CREATE OR REPLACE TABLE " + table + " AS " + (hasResult ? "FROM " + table + " UNION ALL " : "")
                + "FROM (\n" + query + "\n)";
        try (PreparedStatement statement = JdbcParameters.prepare(connection, sql, values)) {
            statement.execute();
        }
        hasResult = true;
    }

    /** For rows that no query can wrap, such as those of {@code RETURNING}, {@code PRAGMA} and {@code EXPLAIN}. */
    private void keepReturned(DuckDBResultSet rows) throws SQLException, IOException {
        try (ArrowReader reader = (ArrowReader) rows.arrowExportStream(workspace.allocator(), BATCH_ROWS)) {
            workspace.copy(RETURNED, reader, workspace.allocator());
        }
        keep("FROM " + Workspace.qualified(RETURNED), List.of());
        workspace.execute("DROP TABLE " + Workspace.qualified(RETURNED));
    }

    private static String counted(int marks) {
        return marks + (marks == 1 ? " parameter" : " parameters");
    }

    private static DltException wrongCount(String problem) {
        return invalid(problem, "Give values, in order, for just those statements that have a ? or $1.");
    }

    private static DltException invalid(String problem, String remedy) {
        return new DltException(DltException.Kind.INVALID_QUERY, problem, remedy);
    }
}
