package io.dlt4j.postgres;

import io.dlt4j.config.Configuration;
import io.dlt4j.config.DatabaseCredentials;
import io.dlt4j.destination.Destination;
import io.dlt4j.destination.DestinationProvider;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/** Makes the destination for {@code postgresql://} and {@code postgres://}. */
public final class PostgresProvider implements DestinationProvider {
    @Override
    public Set<String> schemes() {
        return Set.of("postgresql", "postgres");
    }

    @Override
    public Destination destination(String url, Path folder) {
        return Postgres.url(url);
    }

    /** As in dlt, the credentials are a URL or its parts. */
    @Override
    public Destination configured(String name, Configuration configuration, Path folder) {
        configuration.requireKnown("destination.postgres", List.of("credentials"));
        String url = DatabaseCredentials.url(configuration, "destination.postgres.credentials", "postgresql")
                .reveal();
        return Postgres.url(url);
    }
}
