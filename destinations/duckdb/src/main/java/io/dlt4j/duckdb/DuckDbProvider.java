package io.dlt4j.duckdb;

import io.dlt4j.DltException;
import io.dlt4j.config.Configuration;
import io.dlt4j.config.DatabaseCredentials;
import io.dlt4j.destination.Destination;
import io.dlt4j.destination.DestinationProvider;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Makes the destination for {@code duckdb:FILE}. All that follows the colon is the path. */
public final class DuckDbProvider implements DestinationProvider {
    @Override
    public Set<String> schemes() {
        return Set.of("duckdb");
    }

    /** As in dlt, the credentials are the file's path, or a table that has it as {@code database}. */
    @Override
    public Destination configured(String name, Configuration configuration, Path folder) {
        configuration.requireKnown("destination.duckdb", List.of("credentials"));
        String path = DatabaseCredentials.file(configuration, "destination.duckdb.credentials")
                .orElseGet(() -> byDefault(configuration));
        return destination(path.startsWith("duckdb:") ? path : "duckdb:" + path, folder);
    }

    @Override
    public Destination destination(String url, Path folder) {
        String path = url.substring(url.indexOf(':') + 1);
        if (path.startsWith("//")) {
            // Tools disagree on whether duckdb:///a.duckdb is relative or absolute.
            throw new DltException(
                    DltException.Kind.INVALID_CONFIGURATION,
                    "A DuckDB destination has its path right after the colon, without two slashes.",
                    "Write duckdb:shop.duckdb for a relative path, or duckdb:/data/shop.duckdb for an absolute one.");
        }
        return DuckDb.file(folder.resolve(DuckDb.requireFile(path)));
    }

    /** dlt would fall back on the credentials of all destinations. Unless they are a server's, they may mean this one. */
    private static String byDefault(Configuration configuration) {
        Optional<String> shared = configuration
                .find("destination.credentials")
                .or(() -> configuration.find("destination.credentials.database"));
        boolean ofServer = configuration.find("destination.credentials.host").isPresent()
                || shared.filter(url -> url.contains("://") && !url.startsWith("duckdb:"))
                        .isPresent();
        if (shared.isPresent() && !ofServer) {
            throw new DltException(
                    DltException.Kind.INVALID_CONFIGURATION,
                    "The setting destination.credentials does not say which destination it is for.",
                    "Give DuckDB's file as destination.duckdb.credentials.");
        }
        return "dlt4j.duckdb";
    }
}
