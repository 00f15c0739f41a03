package io.dlt4j.transforms.stage;

import static java.util.Objects.requireNonNull;

import io.dlt4j.destination.Bookkeeping;
import io.dlt4j.query.Queryable;
import io.dlt4j.schema.ColumnSchema;
import io.dlt4j.schema.DatasetSchema;
import io.dlt4j.schema.Layout;
import io.dlt4j.schema.MergeStrategy;
import io.dlt4j.schema.TableSchema;
import io.dlt4j.transforms.internal.Mentions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The state of all that a stage's statements read. It goes by the names in them and not by what the stage declares, so
 * that an input which nobody declared is not taken as unchanged.
 */
final class Inputs {
    /** The clock, files, SQL that is put together at run time, and the engine's own tables. */
    private static final Pattern UNSEEN =
            Pattern.compile("\\b(?:current_(?:date|time|timestamp|user)|local(?:time|timestamp)"
                    + "|execute|tablesample|using sample|search_path|information_schema|pg_catalog\\.pg_\\w+)\\b"
                    + "|(?<=^|; )(?:attach|import|copy|use|set (?:\\w+ )?schema|create foreign)\\b"
                    + "|\\b(?:now|ago|\\w+_timestamp(?<!to_timestamp|make_timestamp)|current_\\w+|read_\\w+|\\w+_scan|st_read|getenv)\\("
                    + "|\\bage\\((?![^,()]*,)|'(?:now|today|yesterday|tomorrow)'"
                    + "|(?<=from |join )(?<!distinct from )(?:'|(?:pg|duckdb)_\\w+)|\\w+://"
                    + "|[\\w*]+\\.(?:csv|tsv|parquet|json|jsonl|ndjson|xlsx|avro|duckdb|sqlite)\\b");

    private final Stage stage;
    private final Schemas schemas;
    private final Queryable destination;
    private final Set<String> current;
    private final List<Item> items;
    private final List<String> state = new ArrayList<>();
    private final List<String> unseen = new ArrayList<>();

    /** @param current the stages that this run has found or made up to date */
    Inputs(Stage stage, List<String> statements, Schemas schemas, Queryable destination, Set<String> current) {
        this.stage = stage;
        this.schemas = schemas;
        this.destination = destination;
        this.current = current;
        this.items = schemas.items();
        Mentions mentions = new Mentions(statements);
        mentions.find(UNSEEN)
                .or(() -> schemas.unsteadyNames().stream()
                        .filter(mentions::anywhere)
                        .findFirst())
                .ifPresent(name -> unseen.add(name.equals("'") ? "a file" : name.replaceFirst("\\($", "()")));
        items.stream()
                .filter(item -> item.isSchema() && !item.schema().equals(stage.name()))
                .forEach(schema -> look(schema.name(), mentions));
    }

    /** One input whose changes cannot be seen, unless the stage vouches for those. */
    Optional<String> unseen() {
        return stage.inputsVersion().isPresent()
                ? Optional.empty()
                : unseen.stream().findFirst();
    }

    String hash() {
        return unseen().isPresent()
                ? ""
                : Build.hash(List.of(Build.hash(state), stage.inputsVersion().orElse("")));
    }

    private void look(String schema, Mentions mentions) {
        boolean onPath = schemas.searchPath().contains(schema);
        List<Item> read = items.stream()
                .filter(item -> item.schema().equals(schema) && !item.isSchema() && !item.isIndex())
                .filter(item -> mentions.qualified(schema, item.name()) || (onPath && isReadBare(item, mentions)))
                .toList();
        if (read.isEmpty() && !stage.inputs().contains(schema)) {
            return;
        }
        Optional<Build> build = Build.read(schema, items, schemas);
        if (build.isPresent()) {
            state.add(schema + " " + build.get().id());
            // What a view shows is known only if its stage has just been checked against its own inputs.
            read.stream()
                    .filter(item -> !build.get().items().contains(item.label())
                            || (item.isComputed() && !current.contains(schema)))
                    .forEach(item -> unseen.add(item.toString()));
        } else {
            Map<String, TableSchema> loaded = loadedTables(schema);
            read.forEach(item -> lookAtLoaded(item, loaded));
        }
    }

    /** A table of the stage hides one of its name further down the path, but only from when it is made. */
    private static boolean isReadBare(Item item, Mentions mentions) {
        return (item.hasRows() || item.isComputed()) && mentions.bare(item.name());
    }

    private Map<String, TableSchema> loadedTables(String dataset) {
        Map<String, TableSchema> tables = new HashMap<>();
        if (items.contains(new Item(dataset, "table", Layout.LOADS.name()))) {
            try (Bookkeeping bookkeeping = destination.read(dataset)) {
                bookkeeping.schemas().stream()
                        .flatMap(stored -> DatasetSchema.parse(stored.schema()).tables().stream())
                        .forEach(table -> tables.put(table.name(), table));
            }
        }
        return tables;
    }

    /**
     * Every run is a load, even one that brings no row, so the ids are taken from the table's own rows where those tell.
     * A nested table changes only with its root. SCD2 closes a row without giving it a new id.
     */
    private void lookAtLoaded(Item item, Map<String, TableSchema> loaded) {
        TableSchema table = loaded.get(item.name());
        if (table == null || !item.kind().equals("table")) {
            unseen.add(item.toString());
            return;
        }
        TableSchema root = table;
        while (root.parent().map(loaded::containsKey).orElse(false)) {
            root = requireNonNull(loaded.get(root.parent().orElseThrow()));
        }
        List<String> columns = root.columns().stream().map(ColumnSchema::name).toList();
        boolean rowsTell = columns.contains(Layout.LOAD_ID)
                && !columns.contains(Layout.VALID_TO)
                && !(root.origin() instanceof TableSchema.Root origin
                        && origin.strategy().equals(Optional.of(MergeStrategy.SCD2)))
                && items.contains(new Item(item.schema(), "table", root.name()));
        String loads = rowsTell
                ? "SELECT coalesce(" + Layout.LOAD_ID + ", ''), count(*) FROM "
                        + schemas.qualify(item.schema(), root.name())
                : "SELECT load_id, count(*) FROM " + schemas.qualify(item.schema(), Layout.LOADS.name());
        state.add(item.path());
        table.columns().forEach(column -> state.add(column.name() + " " + column.type()));
        schemas.rows(loads + " GROUP BY 1 ORDER BY 1").forEach(state::addAll);
        if (table.parent().isPresent()) {
            state.addAll(schemas.column("SELECT count(*) FROM " + schemas.qualify(item.schema(), item.name())));
        }
    }
}
