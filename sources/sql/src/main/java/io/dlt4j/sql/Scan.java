package io.dlt4j.sql;

import static java.util.stream.Collectors.joining;

import io.dlt4j.DltException;
import io.dlt4j.Incremental;
import io.dlt4j.ResourceContext;
import io.dlt4j.internal.Spelling;
import io.dlt4j.internal.naming.Names;
import io.dlt4j.jdbc.Fetch;
import io.dlt4j.jdbc.JdbcColumn;
import io.dlt4j.schema.DataType;
import io.dlt4j.schema.KeyPath;
import io.dlt4j.schema.Naming;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A selection, checked against the database and turned into statements. */
final class Scan {
    private static final Names NAMES = new Names(Naming.SNAKE_CASE, Integer.MAX_VALUE);

    private final Session session;
    private final Selection selection;
    private final Optional<Catalog.Table> table;
    private final Sql from;
    private final List<SourceColumn> all;
    private final List<SourceColumn> chosen;

    Scan(Session session, Selection selection) throws SQLException {
        this.session = session;
        this.selection = selection;
        if (selection.relation() instanceof Relation.Query query) {
            this.table = Optional.empty();
            this.from =
                    Sql.of("FROM").then(session.dialect().subquery(query.sql())).then("dlt4j_query");
        } else {
            this.table = Optional.of(session.catalog().find((Relation.Named) selection.relation()));
            this.from = Sql.of("FROM " + session.catalog().reference(table.get()));
        }
        this.all = session.describe(Sql.of("SELECT *").then(from).then("WHERE 1 = 0"), this::describe);
        List<SourceColumn> excluded =
                selection.excluded().stream().map(this::column).toList();
        this.chosen = (selection.included().isEmpty()
                        ? all.stream()
                        : selection.included().stream().map(this::column))
                .distinct()
                .filter(column -> !excluded.contains(column))
                .toList();
        if (chosen.isEmpty()) {
            throw refusal("No column of " + selection.relation() + " is left to read.", "Exclude fewer.");
        }
    }

    List<JdbcColumn> fetched() {
        return chosen.stream().map(SourceColumn::fetched).toList();
    }

    /** Empty unless all of it is read. */
    List<String> primaryKey() throws SQLException {
        List<String> key = table.isPresent() ? session.catalog().primaryKey(table.get()) : List.of();
        return chosen.stream().map(SourceColumn::name).toList().containsAll(key) ? key : List.of();
    }

    /** Statements that together give every row once, or at least every row that the cursor would take. */
    List<Sql> statements(ResourceContext context, boolean oneSnapshot, int connections) throws SQLException {
        Optional<SourceColumn> cursor = cursorColumn(context);
        List<Sql> conditions = new ArrayList<>(selection.conditions());
        cursor.flatMap(column -> new CursorCondition(session.dialect(), column, context).sql())
                .ifPresent(conditions::add);
        Sql select = Sql.of(chosen.stream().map(SourceColumn::expression).collect(joining(", ", "SELECT ", "")))
                .then(from);

        Optional<Incremental> ordered = context.incremental().filter(Incremental::ordered);
        if (ordered.isPresent()) {
            // The name alone would mean the selected expression, which may be text.
            String qualifier =
                    table.isPresent() ? session.catalog().quote(table.get().name()) : "dlt4j_query";
            String direction = ordered.get().lastValue() == Incremental.LastValue.MAX ? "" : " DESC";
            return List.of(select.where(conditions)
                    .then(cursor.map(column -> "ORDER BY " + qualifier + "." + column.reference() + direction)
                            .orElse("")));
        }
        List<Sql> ranges = ranges(context, oneSnapshot, connections);
        return ranges.isEmpty()
                ? List.of(select.where(conditions))
                : ranges.stream()
                        .map(range -> select.where(Stream.concat(conditions.stream(), Stream.of(range))
                                .toList()))
                        .toList();
    }

    private List<Sql> ranges(ResourceContext context, boolean oneSnapshot, int connections) throws SQLException {
        Optional<SourceColumn> given = selection.ranges().map(ranges -> column(ranges.column()));
        // A late range could move the cursor past a change that an early one did not see.
        if (!oneSnapshot && context.incremental().isPresent()) {
            return List.of();
        } else if (given.isPresent()) {
            return new KeyRanges(session, from, given.get())
                    .split(selection.ranges().get().count());
        } else if (!oneSnapshot || context.start(String.class).isPresent()) {
            return List.of();
        }
        Optional<SourceColumn> key = primaryKey().stream()
                .findFirst()
                .map(this::column)
                .filter(column -> column.type().kind() == DataType.Kind.BIGINT);
        return key.isPresent() ? new KeyRanges(session, from, key.get()).splitIfLarge(connections) : List.of();
    }

    /** The column that is sure to hold the values that the pipeline's cursor will see. */
    private Optional<SourceColumn> cursorColumn(ResourceContext context) {
        if (context.incremental().isEmpty() || context.altersRecords()) {
            return context.incremental()
                    .flatMap(unused -> selection.cursorColumn())
                    .map(this::column);
        }
        String path = context.incremental().get().cursorPath();
        List<SourceColumn> meant = chosen.stream()
                .filter(column -> NAMES.meanings(path).contains(NAMES.group(KeyPath.of(column.name()))))
                .toList();
        if (meant.isEmpty()) {
            throw refusal(
                    "The cursor \"" + path + "\" is none of the columns that are read from " + selection.relation()
                            + ".",
                    Spelling.suggest(
                            path, chosen.stream().map(SourceColumn::name).toList()));
        }
        return Optional.of(meant.get(0)).filter(unused -> meant.size() == 1);
    }

    private List<SourceColumn> describe(ResultSetMetaData result) throws SQLException {
        Map<String, SourceColumn> columns = new LinkedHashMap<>();
        for (int index = 1; index <= result.getColumnCount(); index++) {
            String name = result.getColumnLabel(index);
            String reference = session.catalog().quote(name);
            JdbcColumn fetched = JdbcColumn.isUnboundedNumber(result, index)
                    ? new JdbcColumn(name, DataType.DECIMAL, Fetch.DIGITS)
                    : new JdbcColumn(name, JdbcColumn.type(result, index));
            String typeName = result.getColumnTypeName(index).toLowerCase(Locale.ROOT);
            SourceColumn column =
                    session.dialect().column(new SourceColumn(fetched, reference, reference), typeName, result, index);
            if (columns.put(name, column) != null) {
                throw refusal(
                        "Two columns of " + selection.relation() + " are called \"" + name + "\".",
                        "Give one another name with AS.");
            }
        }
        return List.copyOf(columns.values());
    }

    private SourceColumn column(String given) {
        List<String> names = all.stream().map(SourceColumn::name).toList();
        return all.get(
                names.indexOf(Catalog.require("In " + selection.relation() + " there is no column", given, names)));
    }

    private static DltException refusal(String problem, String remedy) {
        return new DltException(DltException.Kind.INVALID_CONFIGURATION, problem, remedy);
    }
}
