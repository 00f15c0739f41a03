package io.dlt4j.cli.shell;

import io.dlt4j.dataset.Dataset;
import io.dlt4j.destination.Destination;
import io.dlt4j.duckdb.DuckDb;
import io.dlt4j.query.Queryable;
import org.jspecify.annotations.Nullable;

/** The shell's dataset, which it only reads, and opens when it is needed. */
public final class DatasetAccess implements AutoCloseable {
    private final Destination destination;
    private final String name;
    private @Nullable Dataset open;

    public DatasetAccess(Destination destination, String name) {
        this.destination = destination;
        this.name = name;
    }

    String name() {
        return name;
    }

    /** For a name of the dataset, which only a queryable destination gives. */
    String quote(String identifier) {
        return ((Queryable) destination).quote(identifier);
    }

    Dataset dataset() {
        if (open == null) {
            open = Dataset.readOnly(destination, name);
        }
        return open;
    }

    /** Before a wait for input. An open DuckDB file would lock a scheduled load out; a server is spared another login. */
    void rest() {
        if (destination instanceof DuckDb) {
            close();
        }
    }

    @Override
    public void close() {
        Dataset closing = open;
        open = null;
        if (closing != null) {
            closing.close();
        }
    }

    @Override
    public String toString() {
        return name + " at " + destination;
    }
}
