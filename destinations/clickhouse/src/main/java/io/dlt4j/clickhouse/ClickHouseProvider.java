package io.dlt4j.clickhouse;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.dlt4j.config.Configuration;
import io.dlt4j.config.DatabaseCredentials;
import io.dlt4j.destination.Destination;
import io.dlt4j.destination.DestinationProvider;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Makes the destination for {@code clickhouse://}. */
public final class ClickHouseProvider implements DestinationProvider {
    private static final String CREDENTIALS = "destination.clickhouse.credentials";

    @Override
    public Set<String> schemes() {
        return Set.of("clickhouse");
    }

    @Override
    public Destination destination(String url, Path folder) {
        return ClickHouse.url(url);
    }

    /** As in dlt, the credentials are a URL or its parts. */
    @Override
    public Destination configured(String name, Configuration configuration, Path folder) {
        configuration.requireKnown("destination.clickhouse", List.of("credentials"));
        String url = DatabaseCredentials.url(configuration, CREDENTIALS, "clickhouse", ClickHouseUrl.OPTIONS)
                .reveal();
        for (String option : ClickHouseUrl.OPTIONS) {
            Optional<String> value = configuration.find(CREDENTIALS + "." + option);
            if (value.isPresent()) {
                url += (url.contains("?") ? "&" : "?") + option + "="
                        + URLEncoder.encode(value.get(), UTF_8).replace("+", "%20");
            }
        }
        return ClickHouse.url(url);
    }
}
