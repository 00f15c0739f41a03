package io.dlt4j.files.table;

import org.jspecify.annotations.Nullable;

/**
 * One column's cell in the current row, and the parsers to try on it. It remembers the last try, so that a cell which is
 * both surveyed and read is parsed once.
 */
final class Probe {
    private static final char UNTRIED = 0;

    final Grid grid;
    final char separator;
    final Cell cell = new Cell();
    final NumberCell number = new NumberCell();
    final DateCell date;
    long line = -1;
    private char triedMark;
    private boolean isNumber;
    private @Nullable DateOrder triedOrder;
    private boolean isDate;

    Probe(Grid grid, TableOptions options) {
        this.grid = grid;
        this.separator = grid.separator().orElse('\t');
        this.date = new DateCell(options.firstYear);
    }

    void moveTo(Row row, int column) {
        if (line != row.line()) {
            line = row.line();
            cell.moveTo(row, column);
            triedMark = UNTRIED;
            triedOrder = null;
        }
    }

    /** If so, {@link #number} holds it. */
    boolean isNumber(char decimalMark) {
        if (triedMark != decimalMark) {
            triedMark = decimalMark;
            isNumber = number.parse(cell, decimalMark);
        }
        return isNumber;
    }

    /** If so, {@link #date} holds it. */
    boolean isDate(DateOrder order) {
        if (triedOrder != order) {
            triedOrder = order;
            isDate = date.parse(cell, order);
        }
        return isDate;
    }
}
