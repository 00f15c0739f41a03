package io.dlt4j.cli;

import io.dlt4j.Resource;
import io.dlt4j.schema.Naming;
import io.dlt4j.sql.SqlDatabase;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Option;

/** What {@code load} does with the URL of a database. */
final class SqlOptions {
    @Option(names = "--query", paramLabel = "SQL", description = "Load a database's answer to this, into --table.")
    private Optional<String> query = Optional.empty();

    /** A table, a query or else all tables. Empty if the sources are not a database. */
    Optional<List<Resource<?>>> resources(List<String> sources, Optional<String> table, Naming naming, Path folder) {
        if (sources.stream().noneMatch(SqlDatabase::isUrl)) {
            require(query.isEmpty(), "--query needs the URL of a database, such as sqlite:shop.db.");
            return Optional.empty();
        }
        require(sources.size() == 1, "A database must be the only source. Choose its table with --table.");
        SqlDatabase database = SqlDatabase.at(sources.get(0), folder);
        if (table.isEmpty()) {
            require(query.isEmpty(), "--query needs a --table to load into.");
            return Optional.of(database.schema().source().resources());
        }
        return Optional.of(List.of(query.map(sql -> database.query(sql))
                .orElseGet(() -> database.table(table.get()))
                .resource(naming.name(table.get()))));
    }

    private static void require(boolean condition, String message) {
        if (!condition) {
            throw new IllegalArgumentException(message);
        }
    }
}
