package io.dlt4j.files.table;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** One reading of a table's records, with a probe for each column. It may survey them on the way. For one thread. */
final class Records implements Closeable {
    private final Table table;
    private final Grid.Cursor cursor;
    private final Probe[] probes;
    private final ColumnSurvey[] surveys;
    private Row row = new Row();
    private Row previous = new Row();
    private boolean ended;

    private Records(Table table, TableOptions options, boolean surveyed) throws IOException {
        this.table = table;
        this.probes = table.header().names().stream()
                .map(name -> new Probe(table.grid(), options))
                .toArray(Probe[]::new);
        this.surveys = Stream.generate(() -> new ColumnSurvey(Reading.allowedBy(options)))
                .limit(surveyed ? probes.length : 0)
                .toArray(ColumnSurvey[]::new);
        this.cursor = table.open();
    }

    static Records of(Table table, TableOptions options) throws IOException {
        return new Records(table, options, false);
    }

    static Records surveying(Table table, TableOptions options) throws IOException {
        return new Records(table, options, true);
    }

    boolean next() throws IOException {
        if (ended) {
            return false;
        }
        Row spare = previous;
        previous = row;
        row = spare;
        ended = !cursor.next(row);
        for (int column = 0; column < surveys.length && !ended; column++) {
            if (!surveys[column].isSettled() && hasValue(column)) {
                surveys[column].add(probe(column));
            }
        }
        return !ended;
    }

    /** Whether there were so many more. */
    boolean skip(long count) throws IOException {
        long skipped = 0;
        while (skipped < count && next()) {
            skipped++;
        }
        return skipped == count;
    }

    Table table() {
        return table;
    }

    Row row() {
        return row;
    }

    boolean hasValue(int column) {
        return table.header().hasValue(row, column);
    }

    Probe probe(int column) {
        probes[column].moveTo(row, column);
        return probes[column];
    }

    /** What the records so far have shown. */
    List<ColumnSurvey> columns() {
        return List.of(surveys);
    }

    /** Reads the rest. */
    Survey finish() throws IOException {
        skip(Long.MAX_VALUE);
        Optional<Survey.Line> last = Optional.of(new Survey.Line(previous.line(), previous.stripped()))
                .filter(line -> !line.cells().isEmpty());
        return new Survey(columns(), row.line() - 1, last);
    }

    @Override
    public void close() throws IOException {
        cursor.close();
    }
}
