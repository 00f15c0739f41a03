package io.dlt4j.cli.report;

import static io.dlt4j.expression.Expressions.count;
import static io.dlt4j.expression.Expressions.literal;
import static java.util.Objects.requireNonNull;

import io.dlt4j.dataset.Dataset;
import io.dlt4j.dataset.Row;
import io.dlt4j.expression.Plan;
import io.dlt4j.expression.SourceColumn;
import io.dlt4j.expression.Table;
import io.dlt4j.expression.Value;
import io.dlt4j.schema.ColumnSchema;
import io.dlt4j.schema.DataType;
import io.dlt4j.schema.Layout;
import io.dlt4j.schema.TableSchema;
import io.dlt4j.schema.WriteDisposition;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Counts rows and values inside the destination, for many tables in each query. */
final class Census {
    /** Both keep a query well within what every engine takes, in columns, nesting and length. */
    private static final int TABLES_PER_QUERY = 20;

    private static final int COUNTS_PER_QUERY = 500;

    private final Dataset dataset;
    private final List<TableSchema> tables;
    private final Optional<Plan.Home> home;

    record Place(String table, String column) {}

    /** Both come from one query, so they agree even if a load commits while the page is made. */
    record Count(long rows, long values) {}

    /** The root rows that carry a load's id, in appended tables and in merged or replaced ones. */
    record Kept(long appended, long rewritten) {
        static final Kept NOTHING = new Kept(0, 0);

        Kept plus(Kept other) {
            return new Kept(appended + other.appended, rewritten + other.rewritten);
        }
    }

    private record Slice(String table, List<ColumnSchema> columns) {}

    Census(Dataset dataset, List<TableSchema> tables) {
        this.dataset = dataset;
        this.tables = tables;
        this.home = tables.stream()
                .findFirst()
                .flatMap(
                        table -> ((Plan.Scan) dataset.table(table.name()).expr().plan()).home());
    }

    Map<Place, Count> columns() {
        // The parts of a union are equally wide, so tables of a like width go together.
        List<Slice> slices = tables.stream()
                .flatMap(table -> groups(table.columns(), COUNTS_PER_QUERY).map(part -> new Slice(table.name(), part)))
                .sorted(Comparator.comparing((Slice slice) -> slice.columns().size())
                        .reversed())
                .toList();
        Map<Place, Count> counts = new HashMap<>();
        for (int from = 0; from < slices.size(); ) {
            int width = slices.get(from).columns().size();
            int to = Math.min(slices.size(), from + Math.min(TABLES_PER_QUERY, COUNTS_PER_QUERY / width));
            countValues(slices.subList(from, to), width, counts);
            from = to;
        }
        return counts;
    }

    /** By load id. Only tables that pipelines have {@code loaded} count, since a view or a copy repeats their ids. */
    Map<String, Kept> loads(Set<String> loaded) {
        List<Table> stamps = tables.stream()
                .filter(table -> loaded.contains(table.name()))
                .flatMap(table -> stamps(table).stream())
                .toList();
        Map<String, Kept> kept = new HashMap<>();
        groups(stamps, TABLES_PER_QUERY).forEach(group -> {
            Table counted = union(group).groupBy("id", "appended").aggregate(count().as("n"));
            for (Row row : dataset.query(counted).fetch()) {
                long rows = number(row, 2);
                kept.merge(
                        String.valueOf(row.get(0)),
                        number(row, 1) == 1 ? new Kept(rows, 0) : new Kept(0, rows),
                        Kept::plus);
            }
        });
        return kept;
    }

    private void countValues(List<Slice> slices, int width, Map<Place, Count> counts) {
        List<Table> parts = IntStream.range(0, slices.size())
                .mapToObj(index ->
                        counted(slices.get(index), width).mutate(literal(index).as("slice")))
                .toList();
        for (Row row : dataset.query(union(parts)).fetch()) {
            Slice slice = slices.get((int) number(row, width + 1));
            for (int index = 0; index < slice.columns().size(); index++) {
                counts.put(
                        new Place(slice.table(), slice.columns().get(index).name()),
                        new Count(number(row, width), number(row, index)));
            }
        }
    }

    /** One row: the values of each column, and then the number of rows, as often as it takes to pass {@code width}. */
    private Table counted(Slice slice, int width) {
        Table rows = scan(slice);
        List<ColumnSchema> columns = slice.columns();
        return rows.aggregate(IntStream.rangeClosed(0, width)
                .mapToObj(index -> (index < columns.size()
                                ? rows.column(columns.get(index).name()).count()
                                : count())
                        .as("_dlt_count_" + index))
                .toArray(Value[]::new));
    }

    private Optional<Table> stamps(TableSchema table) {
        boolean appended =
                table.origin() instanceof TableSchema.Root root && root.disposition() == WriteDisposition.APPEND;
        return table.column(Layout.LOAD_ID)
                .filter(column -> table.parent().isEmpty() && column.type().equals(DataType.TEXT))
                .map(column -> scan(new Slice(table.name(), List.of(column))))
                .map(rows -> rows.select(
                        rows.text(Layout.LOAD_ID).as("id"),
                        literal(appended ? 1 : 0).as("appended")));
    }

    /** Asking the dataset for a table would look it up in the catalog again, which takes two round trips. */
    private Table scan(Slice slice) {
        return Table.of(new Plan.Scan(
                home,
                slice.table(),
                slice.columns().stream()
                        .map(column -> new SourceColumn(column.name(), column.type(), false))
                        .toList()));
    }

    private static Table union(List<Table> parts) {
        return parts.stream().reduce(Table::unionAll).orElseThrow();
    }

    private static long number(Row row, int position) {
        return (Long) requireNonNull(row.get(position));
    }

    private static <T> Stream<List<T>> groups(List<T> items, int size) {
        return IntStream.iterate(0, from -> from < items.size(), from -> from + size)
                .mapToObj(from -> items.subList(from, Math.min(items.size(), from + size)));
    }
}
