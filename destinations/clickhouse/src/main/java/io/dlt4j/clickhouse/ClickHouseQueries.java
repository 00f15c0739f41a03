package io.dlt4j.clickhouse;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import com.clickhouse.client.api.query.QuerySettings;
import com.clickhouse.data.ClickHouseFormat;
import io.dlt4j.DltException;
import io.dlt4j.compiler.Dialect;
import io.dlt4j.compiler.SqlText;
import io.dlt4j.destination.Transaction;
import io.dlt4j.destination.sql.SqlTransaction;
import io.dlt4j.expression.Column;
import io.dlt4j.expression.SourceColumn;
import io.dlt4j.expression.Sql;
import io.dlt4j.internal.Spelling;
import io.dlt4j.internal.run.Watch;
import io.dlt4j.query.QueryEngine;
import io.dlt4j.schema.DataType;
import java.io.InputStream;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.util.AutoCloseables;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Queries on one dataset. A query counts only if no load was being published from before it began until it had its
 * first rows. Otherwise it waits and begins again or, if the publishing was interrupted, is refused.
 */
final class ClickHouseQueries implements QueryEngine {
    private static final Logger LOG = LoggerFactory.getLogger(ClickHouseQueries.class);
    private static final Dialect DIALECT = new ClickHouseDialect();

    /** A name before a dot, which may be that of another dataset. */
    private static final Pattern QUALIFIER = Pattern.compile("(?U)(?:[\"`]([^\"`]++)[\"`]|\\b(\\w++))\\s*\\.");

    private final ClickHouseUrl url;
    private final String dataset;
    private final Server catalog;

    private record Name(String name) {}

    private record Described(String name, String type) {}

    private record Commented(String table, String name, String comment) {}

    private interface Work<T> {
        T run() throws SQLException;
    }

    ClickHouseQueries(ClickHouseUrl url, String dataset) {
        this.url = url;
        this.dataset = dataset;
        this.catalog = new Server(url, ClickHouseDialect.SETTINGS);
    }

    @Override
    public Dialect dialect() {
        return DIALECT;
    }

    @Override
    public List<String> namespace() {
        return List.of(dataset);
    }

    @Override
    public boolean hasTransactions() {
        return false;
    }

    @Override
    public List<String> tables() {
        return explained(() -> {
            while (true) {
                List<String> tables = names("system.tables WHERE database = " + Syntax.text(dataset));
                if (!tables.contains(Intent.TABLE)) {
                    return tables;
                }
                settled(Set.of(dataset));
            }
        });
    }

    @Override
    public List<SourceColumn> describe(Sql query) {
        return explained(() -> {
            List<SourceColumn> columns = catalog
                    .rows("DESCRIBE (\n" + ClickHouseConstants.inline(query) + "\n)", Described.class, reading())
                    .stream()
                    .map(column -> ClickHouseTypes.describe(column.name(), column.type()))
                    .toList();
            return columns.stream().anyMatch(column -> column.type().equals(DataType.TEXT))
                    ? marked(columns, query.text())
                    : columns;
        });
    }

    @Override
    public ArrowReader read(Sql query, List<Column> columns, int batchRows, BufferAllocator allocator) {
        LOG.debug("{}", query);
        String sql = delivering(ClickHouseConstants.inline(query), columns);
        Set<String> datasets = datasets(query.text());
        return explained(() -> {
            while (true) {
                Progress before = settled(datasets);
                Server server = new Server(url, ClickHouseDialect.SETTINGS);
                ResultStream result = null;
                boolean given = false;
                try (Watch unused = new Watch(server::close)) {
                    InputStream input = server.stream(sql, reading().setFormat(ClickHouseFormat.ArrowStream));
                    result = new ResultStream(server, url, input, columns, batchRows, allocator);
                    result.start();
                    given = Progress.of(catalog, datasets).equals(before);
                    if (given) {
                        return result;
                    }
                } finally {
                    if (!given) {
                        server.close();
                        AutoCloseables.closeNoChecked(result);
                    }
                }
            }
        });
    }

    /** A change takes its turn among the loads, since a load replaces a table with a copy made earlier. */
    @Override
    public Changes begin() {
        Transaction turn = SqlTransaction.begin(new ClickHouseEngine(url, dataset, () -> {}));
        return new Changes() {
            @Override
            public long execute(Sql statement) {
                LOG.debug("{}", statement);
                return explained(() -> {
                    if (names("system.databases WHERE name = " + Syntax.text(dataset))
                            .isEmpty()) {
                        catalog.execute("CREATE DATABASE IF NOT EXISTS " + Syntax.quote(dataset));
                    }
                    long rows = catalog.execute(
                            ClickHouseConstants.inline(statement),
                            new QuerySettings()
                                    .setDatabase(dataset)
                                    .serverSetting("create_table_empty_primary_key_by_default", "1"));
                    return SqlText.keyword(statement.text()).equals("INSERT") ? rows : 0;
                });
            }

            @Override
            public void commit() {}

            @Override
            public void close() {
                turn.close();
            }
        };
    }

    @Override
    public void close() {
        catalog.close();
    }

    private QuerySettings reading() {
        return new QuerySettings()
                .setDatabase(dataset)
                .serverSetting("readonly", "2")
                .serverSetting("cancel_http_readonly_queries_on_client_close", "1")
                .serverSetting("output_format_arrow_compression_method", "none");
    }

    /** Waits for a publish that is under way, and refuses one whose writer is gone. */
    private Progress settled(Set<String> datasets) throws SQLException {
        Progress progress = Progress.of(catalog, datasets);
        while (!progress.publishing().isEmpty()) {
            String unsettled = progress.publishing().keySet().iterator().next();
            boolean abandoned = !WriterLock.isHeld(catalog, unsettled);
            WriterLock.pause();
            Progress later = Progress.of(catalog, datasets);
            if (abandoned && later.equals(progress) && !WriterLock.isHeld(catalog, unsettled)) {
                throw new DltException(
                        DltException.Kind.QUERY_FAILED,
                        "The load " + progress.intent(unsettled).orElseThrow().loadId() + " of the dataset " + unsettled
                                + " was interrupted while it was being published, so some tables have it and others may not.",
                        "Any load into the dataset finishes it, as does ClickHouse.recover.");
            }
            progress = later;
        }
        return progress;
    }

    private Set<String> datasets(String query) {
        return Stream.concat(
                        Stream.of(dataset),
                        QUALIFIER
                                .matcher(query)
                                .results()
                                .map(name -> requireNonNullElse(name.group(1), name.group(2))))
                .collect(toSet());
    }

    /**
     * A result has no comments to tell JSON and binary from text. So a String column gets the mark of the stored columns
     * of its name in the tables that the query mentions, unless they disagree or the query gave it that name.
     */
    private List<SourceColumn> marked(List<SourceColumn> columns, String query) throws SQLException {
        List<Commented> stored = catalog
                .rows(
                        "SELECT table, name, comment FROM system.columns WHERE database IN "
                                + Syntax.texts(datasets(query)) + " AND name IN "
                                + Syntax.texts(
                                        columns.stream().map(SourceColumn::name).toList()),
                        Commented.class)
                .stream()
                .filter(column -> mentions(query, "", column.table()) && !mentions(query, "(?i:AS)\\s+", column.name()))
                .toList();
        return columns.stream()
                .map(column -> {
                    Set<String> comments = stored.stream()
                            .filter(each -> each.name().equals(column.name()))
                            .map(Commented::comment)
                            .collect(toSet());
                    return ClickHouseTypes.MARKS.entrySet().stream()
                            .filter(mark ->
                                    column.type().equals(DataType.TEXT) && comments.equals(Set.of(mark.getValue())))
                            .map(mark -> new SourceColumn(column.name(), mark.getKey(), false))
                            .findFirst()
                            .orElse(column);
                })
                .toList();
    }

    private static boolean mentions(String query, String before, String name) {
        return Pattern.compile("(?U)(?<!\\w)" + before + "(?:" + Pattern.quote(Syntax.quote(name)) + "|`?"
                        + Pattern.quote(name) + "(?!\\w))")
                .matcher(query)
                .find();
    }

    /** The server picks its own types for what it computes, so each column is cast to the one that is asked for. */
    private static String delivering(String query, List<Column> columns) {
        StringJoiner values = new StringJoiner(", ");
        StringJoiner names = new StringJoiner(", ");
        for (int index = 0; index < columns.size(); index++) {
            String name = "_dlt_c" + index;
            names.add(name);
            values.add(delivered(name, columns.get(index)) + " AS _dlt_r" + index);
        }
        return "SELECT " + values + " FROM (\n" + query + "\n) AS _dlt_result (" + names + ")";
    }

    private static String delivered(String name, Column column) {
        DataType type = column.type();
        String text = ClickHouseCasts.plain(name, DataType.TEXT);
        return switch (type.kind()) {
            case TEXT ->
                ClickHouseCasts.unless(
                        "NOT isValidUTF8(" + text + ")",
                        "The column " + column.name() + " has bytes that are not UTF-8. Select its hex()",
                        text);
            case JSON ->
                "if(match(toTypeName(" + name + "), '^((LowCardinality|Nullable).)*(String|Nothing)'), " + text
                        + ", nullIf(toJSONString(" + name + "), 'null'))";
            case DATE -> ClickHouseCasts.date(name);
            case DECIMAL -> ClickHouseCasts.plain(name, DataType.decimal(DataType.MAX_DECIMAL_DIGITS, type.scale()));
            default -> ClickHouseCasts.plain(name, type);
        };
    }

    private List<String> names(String from) throws SQLException {
        return catalog.rows("SELECT name FROM " + from, Name.class).stream()
                .map(Name::name)
                .toList();
    }

    private <T> T explained(Work<T> work) {
        try {
            return work.run();
        } catch (SQLException e) {
            if (ClickHouseErrors.code(e) == ClickHouseErrors.UNKNOWN_DATABASE) {
                requireDataset();
            }
            throw ClickHouseErrors.explainQuery(url, e);
        }
    }

    private void requireDataset() {
        List<String> datasets =
                explained(() -> names("system.databases WHERE lower(name) NOT IN ('system', 'information_schema')"));
        if (!datasets.contains(dataset)) {
            throw new DltException(
                    DltException.Kind.INVALID_QUERY,
                    "There is no dataset \"" + dataset + "\" in " + url + ".",
                    Spelling.suggest(dataset, datasets));
        }
    }
}
