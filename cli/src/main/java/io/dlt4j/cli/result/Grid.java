package io.dlt4j.cli.result;

import io.dlt4j.cli.terminal.Cells;
import io.dlt4j.cli.terminal.Printable;
import io.dlt4j.expression.Column;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Rows on a terminal. As a table they fit its width: long text is cut, then the last columns are left out. A number or a
 * time is never cut, as it would read as another. The first rows set the widths, so that memory stays bounded.
 */
public record Grid(List<Column> columns, long mostRows) {
    private static final int MEASURED_ROWS = 1_000;
    private static final int NARROWEST_TEXT = 16;
    private static final int LONGEST_WHOLE_NAME = 32;
    private static final String GAP = "  ";

    /** More than any line shows, even of emoji that take a dozen characters each. */
    private static final int LONGEST_CELL = 2_000;

    /**
     * What was written.
     *
     * @param more whether the result has further rows
     */
    public record Shown(long rows, boolean more, int columns) {}

    public Shown table(Iterator<? extends List<?>> rows, int width, Appendable out) throws IOException {
        List<List<String>> first = new ArrayList<>();
        while (first.size() < Math.min(mostRows, MEASURED_ROWS) && rows.hasNext()) {
            first.add(cells(rows.next()));
        }
        int[] widths = fit(first, width);
        out.append(line(
                IntStream.range(0, widths.length)
                        .mapToObj(column -> Cells.cut(name(column), widths[column]))
                        .toList(),
                widths));
        out.append(line(Arrays.stream(widths).mapToObj("-"::repeat).toList(), widths));
        for (List<String> cells : first) {
            out.append(line(cells, widths));
        }
        long count = first.size();
        for (; count < mostRows && rows.hasNext(); count++) {
            out.append(line(cells(rows.next()), widths));
        }
        return new Shown(count, rows.hasNext(), widths.length);
    }

    /** A line for each value, which is whole however long it is. */
    public Shown vertical(Iterator<? extends List<?>> rows, Appendable out) throws IOException {
        int nameWidth = IntStream.range(0, columns.size())
                .map(column -> Cells.width(name(column)))
                .max()
                .orElse(0);
        long count = 0;
        while (count < mostRows && rows.hasNext()) {
            List<?> values = rows.next();
            out.append("-- row " + ++count + "\n");
            for (int column = 0; column < columns.size(); column++) {
                out.append(Cells.alignLeft(name(column), nameWidth) + GAP)
                        .append(Printable.oneLine(text(values.get(column))))
                        .append('\n');
            }
        }
        return new Shown(count, rows.hasNext(), columns.size());
    }

    /** The widths of as many columns as fit at their narrowest. Those that are cut share what room is left. */
    private int[] fit(List<List<String>> rows, int width) {
        int[] wanted = new int[columns.size()];
        int[] widths = new int[columns.size()];
        int room = width + GAP.length();
        int count = 0;
        for (; count < widths.length; count++) {
            int column = count;
            int values = rows.stream()
                    .mapToInt(cells -> Cells.width(cells.get(column)))
                    .max()
                    .orElse(0);
            int name = Math.max(1, Cells.width(name(column)));
            int narrowest = Math.max(
                    Math.min(name, LONGEST_WHOLE_NAME), mayBeCut(column) ? Math.min(values, NARROWEST_TEXT) : values);
            if (column > 0 && narrowest + GAP.length() > room) {
                break;
            }
            wanted[column] = Math.max(name, values);
            widths[column] = Math.min(narrowest, width);
            room -= widths[column] + GAP.length();
        }
        for (int before = Integer.MAX_VALUE; room < before; ) {
            before = room;
            for (int column = 0; column < count && room > 0; column++) {
                if (widths[column] < wanted[column]) {
                    widths[column]++;
                    room--;
                }
            }
        }
        return Arrays.copyOf(widths, count);
    }

    private String line(List<String> cells, int[] widths) {
        StringJoiner line = new StringJoiner(GAP);
        for (int column = 0; column < widths.length; column++) {
            String cell = mayBeCut(column) ? Cells.cut(cells.get(column), widths[column]) : cells.get(column);
            line.add(
                    columns.get(column).type().isNumber()
                            ? Cells.alignRight(cell, widths[column])
                            : Cells.alignLeft(cell, widths[column]));
        }
        return line.toString().stripTrailing() + "\n";
    }

    private boolean mayBeCut(int column) {
        return switch (columns.get(column).type().kind()) {
            case TEXT, JSON, BINARY -> true;
            default -> false;
        };
    }

    private String name(int column) {
        return Printable.oneLine(columns.get(column).name());
    }

    private static List<String> cells(List<?> values) {
        return values.stream()
                .map(value -> Printable.oneLine(StringUtils.abbreviate(text(value), "…", LONGEST_CELL)))
                .toList();
    }

    private static String text(@Nullable Object value) {
        if (value instanceof byte[] bytes) {
            return "0x" + HexFormat.of().formatHex(bytes);
        }
        return value == null ? "NULL" : ExactText.of(value);
    }
}
