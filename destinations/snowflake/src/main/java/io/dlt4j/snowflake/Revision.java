package io.dlt4j.snowflake;

import static java.util.Objects.requireNonNull;

import io.dlt4j.destination.Load;
import io.dlt4j.destination.TableFamily;
import io.dlt4j.destination.TableLoad;
import io.dlt4j.destination.sql.LoadPlan;
import io.dlt4j.destination.sql.LoadStep;
import io.dlt4j.schema.ColumnSchema;
import io.dlt4j.schema.Layout;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A load for an engine in which DDL commits at once. Before the commit it only adds: a refreshed table is filled under a
 * spare name, and a widened column keeps its original beside it. What removes anything is a {@link Chore}, and the commit
 * decides which of the two lists of chores is done.
 */
final class Revision {
    /** How the names of spare tables and columns begin. */
    static final String SPARE = Layout.PREFIX + "spare_";

    private final SnowflakeLoadDialect dialect;
    private final String writer;
    private final List<LoadStep> widening = new ArrayList<>();
    private final List<Chore> afterFailure = new ArrayList<>();
    private final List<Chore> afterCommit = new ArrayList<>();
    private final Map<String, String> spareTables = new HashMap<>();
    private final LoadPlan plan;
    private int spares;

    /**
     * @param existing the columns of each table that the dataset has
     * @param writer tells this load's spare names from any other's
     */
    Revision(Load load, Map<String, Set<String>> existing, SnowflakeLoadDialect dialect, String writer) {
        this.dialect = dialect;
        this.writer = writer;
        for (TableFamily family : load.families()) {
            for (TableLoad table : family.tables()) {
                if (load.drops().contains(table.name())) {
                    refresh(table.name());
                } else if (!existing.containsKey(table.name())) {
                    afterFailure.add(new Chore(Chore.Kind.DROP_IF_EMPTY, table.name(), "", ""));
                } else {
                    alter(table, requireNonNull(existing.get(table.name())));
                }
            }
        }
        load.drops().stream()
                .filter(table -> !spareTables.containsKey(table))
                .forEach(table -> afterCommit.add(Chore.drop(table, "")));
        LoadPlan rest = LoadPlan.of(
                new Load(List.of(), load.families(), load.schema(), load.state(), load.receipt()),
                existing.keySet(),
                new SnowflakeLoadDialect(dialect.database(), dialect.dataset(), spareTables));
        this.plan = new LoadPlan(
                Stream.concat(widening.stream(), rest.definitions().stream()).toList(), rest.staging(), rest.changes());
    }

    /** The widened columns that need another type in Snowflake, which holds integers of all sizes in one. */
    static List<ColumnSchema> retyped(TableLoad table) {
        return table.widenedColumns().stream()
                .filter(column -> !SnowflakeTypes.name(column.type())
                        .equals(SnowflakeTypes.name(stored(table, column).type())))
                .toList();
    }

    LoadPlan plan() {
        return plan;
    }

    /** The temporary tables that the plan makes, as SQL. */
    List<String> stagingTables() {
        long tables = plan.staging().stream()
                .filter(step -> step instanceof LoadStep.Sql sql && sql.text().startsWith("CREATE TEMPORARY TABLE "))
                .count();
        return IntStream.rangeClosed(1, (int) tables)
                .mapToObj(dialect::stagingTable)
                .toList();
    }

    List<Chore> afterFailure() {
        return afterFailure;
    }

    List<Chore> afterCommit() {
        return afterCommit;
    }

    private void refresh(String table) {
        String spare = spareName();
        spareTables.put(table, spare);
        afterFailure.add(Chore.drop(spare, ""));
        afterCommit.add(new Chore(Chore.Kind.REPLACE, table, "", spare));
    }

    private void alter(TableLoad table, Set<String> columns) {
        table.addedColumns().stream()
                .filter(column -> !columns.contains(column.name()))
                .forEach(column ->
                        afterFailure.add(new Chore(Chore.Kind.DROP_IF_EMPTY, table.name(), column.name(), "")));
        retyped(table).forEach(column -> widen(table.name(), stored(table, column), column));
    }

    /** Snowflake cannot change a column's type or scale. A copy of the whole table would lose its grants and streams. */
    private void widen(String table, ColumnSchema stored, ColumnSchema wider) {
        String copy = spareName();
        String original = spareName();
        List<String> statements = new ArrayList<>(List.of(
                dialect.alter(table, "ADD COLUMN " + dialect.define(ColumnSchema.optional(copy, wider.type()))),
                "UPDATE " + dialect.table(table) + " SET " + dialect.quote(copy) + " = CAST("
                        + dialect.quote(stored.name()) + " AS " + dialect.type(wider.type()) + ")",
                dialect.renameColumn(table, stored.name(), original),
                dialect.renameColumn(table, copy, stored.name()),
                dialect.alter(table, "ALTER COLUMN " + dialect.quote(original) + " DROP NOT NULL")));
        if (!wider.nullable()) {
            statements.add(dialect.alter(table, "ALTER COLUMN " + dialect.quote(wider.name()) + " SET NOT NULL"));
        }
        statements.forEach(sql -> widening.add(new LoadStep.Sql(table, sql)));
        afterFailure.add(Chore.drop(table, copy));
        afterFailure.add(new Chore(Chore.Kind.REPLACE, table, stored.name(), original));
        afterCommit.add(Chore.drop(table, original));
    }

    private String spareName() {
        return SPARE + writer + "_" + ++spares;
    }

    private static ColumnSchema stored(TableLoad table, ColumnSchema column) {
        return table.stored().orElseThrow().column(column.name()).orElseThrow();
    }
}
