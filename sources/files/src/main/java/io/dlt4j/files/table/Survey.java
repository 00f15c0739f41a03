package io.dlt4j.files.table;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * The first reading of a table, or of a part of one.
 *
 * @param lines how many the part has, if it is not a file's last
 * @param last the last record
 */
record Survey(List<ColumnSurvey> columns, long lines, Optional<Line> last) {
    /** A record's cells. */
    record Line(long number, List<String> cells) {}

    /** The cell that a survey has come to, and the parsers to try on it. */
    static final class Probe {
        final Grid grid;
        final char separator;
        final Cell cell = new Cell();
        final NumberCell number = new NumberCell();
        final DateCell date;
        long line;

        Probe(Grid grid, TableOptions options) {
            this.grid = grid;
            this.separator = grid.separator().orElse('\t');
            this.date = new DateCell(options.firstYear);
        }
    }

    static Survey of(Table table, TableOptions options) throws IOException {
        ColumnSurvey[] columns = new ColumnSurvey[table.header().names().size()];
        Arrays.setAll(columns, unused -> new ColumnSurvey(Reading.allowedBy(options)));
        Probe probe = new Probe(table.grid(), options);
        Row row = new Row();
        Row previous = new Row();
        try (Grid.Cursor records = table.open()) {
            while (records.next(row)) {
                add(row, table.header(), columns, probe);
                Row spare = previous;
                previous = row;
                row = spare;
            }
        }
        Optional<Line> last = Optional.of(new Line(previous.line(), previous.stripped()))
                .filter(line -> !line.cells().isEmpty());
        return new Survey(List.of(columns), row.line() - 1, last);
    }

    /** This survey, having taken in that of the file's next part. */
    Survey then(Survey later) {
        for (int column = 0; column < columns.size(); column++) {
            columns.get(column).add(later.columns.get(column), lines);
        }
        return new Survey(
                columns,
                lines + later.lines,
                later.last
                        .map(line -> new Line(lines + line.number(), line.cells()))
                        .or(() -> last));
    }

    private static void add(Row row, Header header, ColumnSurvey[] columns, Probe probe) {
        probe.line = row.line();
        for (int column = 0; column < columns.length; column++) {
            if (!columns[column].isSettled() && header.hasValue(row, column)) {
                probe.cell.moveTo(row, column);
                columns[column].add(probe);
            }
        }
    }
}
