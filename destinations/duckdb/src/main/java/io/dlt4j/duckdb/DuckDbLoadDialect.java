package io.dlt4j.duckdb;

import io.dlt4j.destination.sql.LoadDialect;
import io.dlt4j.schema.DataType;

/** DuckDB's types and names. Names include the catalog, or a dataset named like its file would be ambiguous. */
record DuckDbLoadDialect(String catalog, String dataset) implements LoadDialect {
    String schema() {
        return quote(catalog) + "." + quote(dataset);
    }

    @Override
    public String table(String table) {
        return schema() + "." + quote(table);
    }

    @Override
    public String type(DataType type) {
        return switch (type.kind()) {
            case TEXT -> "VARCHAR";
            case BIGINT ->
                switch (type.precision()) {
                    case 8 -> "TINYINT";
                    case 16 -> "SMALLINT";
                    case 32 -> "INTEGER";
                    default -> "BIGINT";
                };
            case DOUBLE -> type.precision() == 32 ? "FLOAT" : "DOUBLE";
            case DECIMAL -> "DECIMAL(" + type.precision() + "," + type.scale() + ")";
            case BOOL -> "BOOLEAN";
            case TIMESTAMP -> type.zoned() ? "TIMESTAMP WITH TIME ZONE" : "TIMESTAMP";
            case DATE -> "DATE";
            case TIME -> "TIME";
            case BINARY -> "BLOB";
            case JSON -> "JSON";
        };
    }
}
