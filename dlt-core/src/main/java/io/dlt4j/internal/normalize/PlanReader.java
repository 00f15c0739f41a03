package io.dlt4j.internal.normalize;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.dlt4j.destination.StoredLoad;
import io.dlt4j.internal.batch.Arena;
import io.dlt4j.internal.batch.Column;
import io.dlt4j.internal.batch.TableReader;
import io.dlt4j.internal.batch.Times;
import io.dlt4j.internal.batch.VectorBuilder;
import io.dlt4j.internal.batch.Vectors;
import io.dlt4j.internal.spool.Lineage;
import io.dlt4j.internal.spool.SpoolReader;
import io.dlt4j.internal.value.Conversion;
import io.dlt4j.schema.ColumnSchema;
import io.dlt4j.schema.DataType;
import io.dlt4j.schema.Layout;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.FieldVector;

/** Reads a table's pieces from the load package, as batches of the table's columns. */
final class PlanReader extends TableReader {
    private final TablePlan table;
    private final List<ColumnSchema> columns;
    private final Iterator<TablePlan.Piece> pieces;
    private final SpoolReader spool;
    private final StoredLoad load;
    private final Conversion conversion;

    PlanReader(
            BufferAllocator allocator,
            TablePlan table,
            List<ColumnSchema> columns,
            SpoolReader spool,
            StoredLoad load,
            Conversion conversion) {
        super(allocator, columns);
        this.table = table;
        this.columns = columns;
        this.pieces = table.pieces.stream().filter(piece -> piece.rows() > 0).iterator();
        this.spool = spool;
        this.load = load;
        this.conversion = conversion;
    }

    @Override
    protected List<FieldVector> next(Arena arena) {
        if (!pieces.hasNext()) {
            return List.of();
        }
        TablePlan.Piece piece = pieces.next();
        int rows = piece.segment().rows();
        SpoolReader.Contents contents = spool.read(piece.chunk(), piece.segment(), arena);

        Map<ColumnPlan, List<Column>> sources = new HashMap<>();
        for (Column source : contents.columns()) {
            ColumnPlan column = table.columnsByKey.get(source.path());
            if (column != null && column.kept && column.profiles.containsKey(source.type())) {
                sources.computeIfAbsent(column, unused -> new ArrayList<>()).add(source);
            }
        }
        Map<String, FieldVector> vectors = new HashMap<>();
        sources.forEach((column, values) -> vectors.putAll(ColumnCast.cast(column, values, rows, conversion, arena)));
        table.layout.forEach(column -> vectors.put(column.name(), layout(column, contents, rows, arena)));
        if (columns.get(columns.size() - 1).equals(Layout.POSITION)) {
            vectors.put(Layout.POSITION.name(), positions(piece, contents, arena));
        }

        Map<DataType, FieldVector> nulls = new HashMap<>();
        Stream<FieldVector> all = columns.stream()
                .map(column -> vectors.containsKey(column.name())
                        ? vectors.get(column.name())
                        : nulls.computeIfAbsent(column.type(), type -> new VectorBuilder(type).build(rows, arena)));
        if (piece.dropped().isEmpty()) {
            return all.toList();
        }
        int[] kept = IntStream.range(0, rows)
                .filter(row -> !piece.dropped().get(row))
                .toArray();
        return all.map(vector -> Vectors.take(vector, kept, arena)).toList();
    }

    @Override
    protected void closeReadSource() {
        spool.close();
    }

    private FieldVector layout(ColumnSchema column, SpoolReader.Contents contents, int rows, Arena arena) {
        return switch (column.name()) {
            case Layout.ID -> contents.get(Lineage.ID);
            case Layout.PARENT_ID -> contents.get(Lineage.PARENT_ID);
            case Layout.ROOT_ID -> contents.get(Lineage.ROOT_ID);
            case Layout.LIST_INDEX -> contents.get(Lineage.LIST_INDEX);
            case Layout.LOAD_ID -> loadIds(rows, arena);
            case Layout.VALID_FROM ->
                VectorBuilder.longs(column.type(), rows, row -> Times.micros(load.insertedAt()), arena);
            default -> new VectorBuilder(column.type()).build(rows, arena);
        };
    }

    private FieldVector loadIds(int rows, Arena arena) {
        byte[] id = load.loadId().getBytes(UTF_8);
        VectorBuilder ids = new VectorBuilder(DataType.TEXT, rows);
        for (int row = 0; row < rows; row++) {
            ids.setBytes(row, id, 0, id.length);
        }
        return ids.build(rows, arena);
    }

    private FieldVector positions(TablePlan.Piece piece, SpoolReader.Contents contents, Arena arena) {
        IntToLongFunction record =
                table.isRoot() ? row -> row : ((BaseIntVector) contents.get(Lineage.ROOT_ROW))::getValueAsLong;
        return VectorBuilder.longs(
                Layout.POSITION.type(),
                piece.segment().rows(),
                row -> piece.firstRecord() + record.applyAsLong(row),
                arena);
    }
}
