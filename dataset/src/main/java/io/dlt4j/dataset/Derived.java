package io.dlt4j.dataset;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.dlt4j.expression.Operand;
import io.dlt4j.expression.Operation;
import io.dlt4j.expression.Sql;
import io.dlt4j.expression.Table;
import io.dlt4j.query.QueryEngine;
import io.dlt4j.schema.Layout;
import java.util.Locale;
import java.util.UUID;
import java.util.stream.Stream;

/** Stores an expression as a table or a view, without its rows leaving the database. */
record Derived(Session session, String name, Table expression, boolean replace) {
    Derived {
        int most = session.destination().capabilities().maxNameBytes();
        Stream.concat(Stream.of(name), expression.columnNames().stream()).forEach(each -> {
            if (each.isEmpty() || each.getBytes(UTF_8).length > most) {
                throw Statements.invalid(
                        "The name \"" + each + "\" must have from 1 to " + most + " bytes in " + session.destination()
                                + ".",
                        "Choose another.");
            }
        });
        StoredTables stored = StoredTables.read(session);
        if (name.toLowerCase(Locale.ROOT).startsWith(Layout.PREFIX)
                || stored.schemas().stream()
                        .flatMap(schema -> schema.tables().stream())
                        .anyMatch(table -> table.name().equalsIgnoreCase(name))) {
            throw Statements.invalid(
                    "The table " + name + " belongs to a pipeline.",
                    "Choose another name, or load into it with toResource.");
        }
    }

    void createTable() {
        Sql query = session.compile(typed());
        // The query may read the table that it replaces.
        String first =
                replace ? Layout.PREFIX + "new_" + UUID.randomUUID().toString().replace("-", "") : name;
        try (QueryEngine.Changes changes = session.begin()) {
            changes.execute(new Sql("CREATE TABLE " + qualified(first) + " AS\n" + query.text(), query.parameters()));
            if (replace) {
                changes.execute(Sql.of("DROP TABLE IF EXISTS " + qualified(name)));
                changes.execute(Sql.of("ALTER TABLE " + qualified(first) + " RENAME TO "
                        + session.engine().dialect().quote(name)));
            }
            changes.commit();
        }
    }

    void createView() {
        Sql query = session.compileView(typed());
        if (!query.parameters().isEmpty()) {
            throw Statements.invalid(
                    "A view cannot have the parameters of a SQL query.",
                    "Filter with an expression, whose constants are stored with the view.");
        }
        try (QueryEngine.Changes changes = session.begin()) {
            if (replace) {
                changes.execute(Sql.of("DROP VIEW IF EXISTS " + qualified(name)));
            }
            changes.execute(Sql.of("CREATE VIEW " + qualified(name) + " AS\n" + query.text()));
            changes.commit();
        }
    }

    /**
     * Engines have their own ideas of how wide a computed number is, so the expression's is spelled out. But one
     * that was only measured stays without a bound, since a cast would round later values.
     */
    private Table typed() {
        boolean measured = session.readsMeasured(expression);
        Operation stored = Operation.scalar("cast", Operand.NUMBER)
                .returns(types -> types.get(0))
                .sql("CAST({0} AS {type})");
        return expression.select(expression.columns().stream()
                .map(column ->
                        column.type().isNumber() && !(measured && column.type().isWidestDecimal())
                                ? stored.apply(expression.column(column.name())).as(column.name())
                                : expression.column(column.name()))
                .toList());
    }

    private String qualified(String table) {
        return session.engine().dialect().qualify(session.engine().namespace(), table);
    }
}
