package io.dlt4j.internal.extract;

import io.dlt4j.destination.Destination;
import io.dlt4j.destination.ParquetDestination;
import io.dlt4j.internal.batch.Arena;
import io.dlt4j.internal.batch.Batch;
import io.dlt4j.internal.batch.Column;
import io.dlt4j.internal.batch.Rows;
import io.dlt4j.internal.batch.ValueType;
import io.dlt4j.internal.batch.VectorBuilder;
import io.dlt4j.internal.resource.Input;
import io.dlt4j.internal.resource.ParquetPart;
import io.dlt4j.internal.resource.Part;
import io.dlt4j.schema.KeyPath;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Puts Parquet files into the load package as they are, where nothing needs to see their rows and the destination reads
 * them faster than it would read batches. Sealing has the last word, and unpacks them if it must.
 */
final class Attachments {
    private Attachments() {}

    /** The files of which these partitions are the parts, if all can be attached. Otherwise the partitions. */
    static List<Part> instead(List<Part> partitions, Stage stage, Destination destination) {
        if (!(destination instanceof ParquetDestination) || !onlyAdds(stage)) {
            return partitions;
        }
        List<Input.Parquet> files = new ArrayList<>();
        for (Part partition : partitions) {
            if (!(partition.input() instanceof Input.ArrowBatches rows && rows.source() instanceof ParquetPart part)) {
                return partitions;
            } else if (rows.recordsBefore() == 0) {
                Optional<Input.Parquet> file = part.plainFile()
                        .filter(plain ->
                                files.isEmpty() ? hasKnownTypes(plain, stage) : plain.hasColumnsOf(files.get(0)));
                if (file.isEmpty()) {
                    return partitions;
                }
                files.add(file.get());
            }
        }
        return files.stream().map(Part::new).toList();
    }

    /** Its columns are declared by a batch without rows, so they get their names and types as any others do. */
    static Batch declaration(Input.Parquet file, Arena arena) {
        List<Column> columns = file.columns().entrySet().stream()
                .map(column -> new Column(
                        KeyPath.of(column.getKey()),
                        ValueType.of(column.getValue()),
                        true,
                        new VectorBuilder(column.getValue()).build(0, arena)))
                .toList();
        return new Batch(new Rows(KeyPath.EMPTY, true, 0, new int[0], columns, List.of()), file.origin(), new long[0]);
    }

    private static boolean onlyAdds(Stage stage) {
        return stage.spoolsAll()
                && stage.cursor.isEmpty()
                && stage.flow.steps().isEmpty()
                && stage.fed.isEmpty()
                && stage.sink()
                        .filter(sink -> sink.transforms().isEmpty()
                                && !sink.hints().merges()
                                && sink.hints().primaryKey().isEmpty())
                        .isPresent();
    }

    private static boolean hasKnownTypes(Input.Parquet file, Stage stage) {
        return file.columns().entrySet().stream()
                .allMatch(column -> stage.columnType(column.getKey())
                        .orElse(column.getValue())
                        .equals(column.getValue()));
    }
}
