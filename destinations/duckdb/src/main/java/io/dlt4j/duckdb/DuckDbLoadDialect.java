package io.dlt4j.duckdb;

import io.dlt4j.destination.sql.LoadDialect;
import io.dlt4j.schema.DataType;

/** DuckDB's types and names. Names include the catalog, or a dataset named like its file would be ambiguous. */
public record DuckDbLoadDialect(String catalog, String dataset) implements LoadDialect {
    /** The dataset's full, quoted name. */
    public String schema() {
        return quote(catalog) + "." + quote(dataset);
    }

    @Override
    public String table(String table) {
        return schema() + "." + quote(table);
    }

    @Override
    public String epochMicros(String timestamp) {
        return "epoch_us(" + timestamp + ")";
    }

    @Override
    public String type(DataType type) {
        return DuckDbTypes.name(type);
    }
}
