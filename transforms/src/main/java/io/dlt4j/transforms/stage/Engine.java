package io.dlt4j.transforms.stage;

import io.dlt4j.compiler.Dialect;
import io.dlt4j.destination.Destination;
import io.dlt4j.query.QueryEngine;
import io.dlt4j.query.Queryable;
import java.util.Arrays;
import java.util.Locale;

/** The engines that can replace a schema in a transaction. */
enum Engine {
    DUCKDB,
    POSTGRESQL;

    /** Goes by the start of the destination's URL, so that no driver is needed to tell. */
    static Engine of(Destination destination) {
        return Arrays.stream(values())
                .filter(engine -> destination instanceof Queryable
                        && destination.toString().startsWith(engine.name().toLowerCase(Locale.ROOT) + ":"))
                .findFirst()
                .orElseThrow(() -> Stage.invalid(
                        "SQL stages run on DuckDB and PostgreSQL, and not on " + destination + ".",
                        "Build its tables with expressions or a flow instead."));
    }

    Schemas begin(Queryable destination, QueryEngine queries) {
        Dialect dialect = queries.dialect();
        QueryEngine.SchemaChanges changes = queries.beginSchemaChanges();
        return this == DUCKDB
                ? new DuckDbSchemas(destination, dialect, changes, queries)
                : new PostgresSchemas(destination, dialect, changes);
    }

    /** Whether each dataset has a writer's lock of its own, and not one for the whole database. */
    boolean locksEachDataset() {
        return this == POSTGRESQL;
    }
}
