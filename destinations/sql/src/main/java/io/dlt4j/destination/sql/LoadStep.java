package io.dlt4j.destination.sql;

import io.dlt4j.destination.TableLoad;
import io.dlt4j.schema.ColumnSchema;
import java.util.List;

/** One thing that a load asks of the engine. */
public sealed interface LoadStep {
    /** The name of the dataset's table that this is for. */
    String table();

    /** A statement. */
    record Sql(String table, String text) implements LoadStep {}

    /**
     * Rows for the bulk path.
     *
     * @param target the quoted name of the table itself, or of its staging table
     * @param columns those of the batches, in their order
     */
    record Insert(String table, String target, List<ColumnSchema> columns, long rows, TableLoad.Batches batches)
            implements LoadStep {
        public Insert {
            columns = List.copyOf(columns);
        }

        public List<String> columnNames() {
            return columns.stream().map(ColumnSchema::name).toList();
        }
    }
}
