package io.dlt4j.files.table;

import io.dlt4j.Partition;
import io.dlt4j.internal.batch.Arena;
import io.dlt4j.internal.batch.Times;
import io.dlt4j.internal.batch.VectorBuilder;
import io.dlt4j.schema.DataType;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/** The second reading of a table: its records as Arrow batches, each column of the type that was chosen for it. */
final class TableReader extends ArrowReader implements Partition.Lines {
    private static final int MOST_ROWS = 1 << 14;
    private static final int MOST_CELLS = 1 << 20;
    private static final int MOST_CHARACTERS = 4 << 20;

    /** A column that has values. */
    record Output(int cell, String name, ColumnType type) {}

    private final Table table;
    private final Output[] outputs;
    private final Grid.Cursor records;
    private final Row row = new Row();
    private final Cell cell = new Cell();
    private final NumberCell number = new NumberCell();
    private final DateCell date;
    private long[] lines = new long[1];
    private int expectedRows;

    TableReader(Table table, List<Output> outputs, TableOptions options, BufferAllocator allocator) throws IOException {
        super(allocator);
        this.table = table;
        this.outputs = outputs.toArray(Output[]::new);
        this.date = new DateCell(options.firstYear);
        this.records = table.open();
    }

    @Override
    public boolean loadNextBatch() throws IOException {
        prepareLoadNextBatch();
        VectorBuilder[] columns = new VectorBuilder[outputs.length];
        Arrays.setAll(
                columns, column -> new VectorBuilder(outputs[column].type().type(), expectedRows));
        int mostRows = Math.min(MOST_ROWS, 1 + MOST_CELLS / (1 + outputs.length));
        int rows = 0;
        for (long characters = 0; rows < mostRows && characters < MOST_CHARACTERS && records.next(row); rows++) {
            add(columns, rows);
            characters += row.length();
        }
        if (rows > 0) {
            load(columns, rows);
        }
        expectedRows = rows;
        return rows > 0;
    }

    @Override
    public long line(int index) {
        return lines[index];
    }

    @Override
    public long bytesRead() {
        return 0;
    }

    @Override
    protected Schema readSchema() {
        return new Schema(Arrays.stream(outputs)
                .map(output -> Field.nullable(output.name(), output.type().arrowType()))
                .toList());
    }

    @Override
    protected void closeReadSource() throws IOException {
        records.close();
    }

    private void add(VectorBuilder[] columns, int index) {
        if (index == lines.length) {
            lines = Arrays.copyOf(lines, 2 * index);
        }
        lines[index] = table.linesBefore() + row.line();
        for (int column = 0; column < columns.length; column++) {
            Output output = outputs[column];
            if (table.header().hasValue(row, output.cell())
                    && !set(output, columns[column], index)
                    && !cell.isMissing()) {
                throw Refusal.of(
                        table.grid().place(lines[index]),
                        "the file changed while it was read.",
                        "Run again when it is complete.");
            }
        }
    }

    /** Whether the cell has a value of its column's type. */
    private boolean set(Output output, VectorBuilder values, int index) {
        ColumnType type = output.type();
        int position = output.cell();
        if (type.type().kind() == DataType.Kind.TEXT) {
            if (!values.setAscii(index, row.chars(), row.start(position), row.end(position) - row.start(position))) {
                values.set(index, row.text(position));
            }
            return true;
        }
        cell.moveTo(row, position);
        return switch (type.reading()) {
            case BOOLEAN -> setBoolean(values, index);
            case DECIMAL_POINT, DECIMAL_COMMA -> setNumber(type, values, index);
            case DAY_FIRST, MONTH_FIRST -> setDate(type, values, index);
        };
    }

    private boolean setBoolean(VectorBuilder values, int index) {
        boolean truth = cell.is("true");
        if (!truth && !cell.is("false")) {
            return false;
        }
        values.setBoolean(index, truth);
        return true;
    }

    private boolean setNumber(ColumnType type, VectorBuilder values, int index) {
        DataType.Kind kind = type.type().kind();
        if (!number.parse(cell, type.reading().decimalMark())) {
            Double notFinite = kind == DataType.Kind.DOUBLE ? NumberCell.notFinite(cell) : null;
            if (notFinite != null) {
                values.setDouble(index, notFinite);
            }
            return notFinite != null;
        } else if (kind == DataType.Kind.DOUBLE) {
            values.setDouble(index, number.doubleValue());
        } else if (kind == DataType.Kind.DECIMAL) {
            values.set(index, number.decimal());
        } else if (number.fitsLong()) {
            values.setLong(index, number.longValue());
        } else {
            return false;
        }
        return true;
    }

    private boolean setDate(ColumnType type, VectorBuilder values, int index) {
        if (!date.parse(cell, type.reading().dateOrder())) {
            return false;
        }
        long micros = date.timestamp().micros();
        if (type.nanos()) {
            values.setLong(
                    index,
                    Duration.between(Instant.EPOCH, date.timestamp().instant()).toNanos());
        } else {
            values.setLong(
                    index,
                    type.type().kind() == DataType.Kind.DATE ? Math.floorDiv(micros, Times.MICROS_PER_DAY) : micros);
        }
        return true;
    }

    private void load(VectorBuilder[] columns, int rows) {
        try (Arena arena = new Arena(allocator)) {
            List<FieldVector> vectors = Arrays.stream(columns)
                    .map(column -> column.build(rows, arena))
                    .toList();
            VectorSchemaRoot batch = new VectorSchemaRoot(
                    vectors.stream().map(FieldVector::getField).toList(), vectors, rows);
            loadRecordBatch(new VectorUnloader(batch).getRecordBatch());
        }
    }
}
