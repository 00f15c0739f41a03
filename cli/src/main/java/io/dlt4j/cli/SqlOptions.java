package io.dlt4j.cli;

import static org.apache.commons.lang3.Validate.isTrue;

import io.dlt4j.Resource;
import io.dlt4j.schema.Naming;
import io.dlt4j.sql.SqlDatabase;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Option;

/** The flag for a source that is a database, and the resources that such a source gives. */
final class SqlOptions {
    @Option(names = "--query", paramLabel = "SQL", description = "Load a database's answer to this, into --table.")
    Optional<String> query = Optional.empty();

    /** A table, a query or else all tables. Empty if the sources are not a database. */
    Optional<List<Resource<?>>> resources(List<String> sources, Optional<String> table, Naming naming, Path folder) {
        boolean isDatabase = sources.stream().anyMatch(SqlDatabase::isUrl);
        check(isDatabase, table);
        if (!isDatabase) {
            return Optional.empty();
        }
        isTrue(sources.size() == 1, "A database must be the only source. Choose its table with --table.");
        SqlDatabase database = SqlDatabase.at(sources.get(0), folder);
        if (table.isEmpty()) {
            return Optional.of(database.schema().source().resources());
        }
        return Optional.of(List.of(query.map(sql -> database.query(sql))
                .orElseGet(() -> database.table(table.get()))
                .resource(naming.name(table.get()))));
    }

    void check(boolean isDatabase, Optional<String> table) {
        if (query.isPresent()) {
            isTrue(isDatabase, "--query needs the URL of a database, such as sqlite:shop.db.");
            isTrue(table.isPresent(), "--query needs a --table to load into.");
        }
    }
}
