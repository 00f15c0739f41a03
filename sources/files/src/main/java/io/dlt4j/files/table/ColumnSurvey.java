package io.dlt4j.files.table;

import io.dlt4j.internal.cluster.Shipped;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What the cells of one column have in common. Each cell rules out the readings that cannot take it; one that would rule
 * out the last is a stray, and makes the column text. The outcome does not depend on the order of the cells.
 */
final class ColumnSurvey implements Shipped {
    /** With one stray the column is still followed, since its row may not be a record at all. */
    private static final int ENOUGH_STRAYS = 2;

    /** What a cell may show that bears on its column's type. */
    enum Trait {
        STRAY,
        /** A mark for a missing value, or an empty text in quotes. */
        PLACEHOLDER,
        NOT_FINITE,
        POINT_OR_COMMA,
        /** Of those, one that a program which writes a decimal point would not have written. */
        LIKELY_EUROPEAN,
        MARK_IN_COMMA_SEPARATED_FILE,
        DAY_OR_MONTH,
        DOTTED_DATE,
        NO_CENTURY,
        TIME_OF_DAY,
        FINER_THAN_MICROS,
        BEYOND_NANOS
    }

    /** The first cell with a trait. */
    record Example(Grid grid, long line, String text) {
        String place() {
            return grid.place(line);
        }
    }

    private final Map<Trait, Example> examples = new EnumMap<>(Trait.class);
    private final Magnitude unmarked = new Magnitude();
    private final Magnitude withPoint = new Magnitude();
    private final Magnitude withComma = new Magnitude();
    private int readings;
    private long values;
    private long strays;

    ColumnSurvey(int readings) {
        this.readings = readings;
    }

    /** Whether no further cell can change anything. */
    boolean isSettled() {
        return strays >= ENOUGH_STRAYS;
    }

    /** Says whether the cell was a value. */
    boolean add(Probe probe) {
        int fitting = numbers(probe);
        if (fitting == 0) {
            fitting = Reading.BOOLEAN.isIn(readings) && (probe.cell.is("true") || probe.cell.is("false"))
                    ? Reading.BOOLEAN.bit
                    : dates(probe);
        }
        if (fitting != 0) {
            readings = fitting;
            values++;
        } else if (probe.cell.isMissing()) {
            note(Trait.PLACEHOLDER, probe);
        } else if (NumberCell.notFinite(probe.cell) != null) {
            note(Trait.NOT_FINITE, probe);
        } else {
            note(Trait.STRAY, probe);
            strays++;
        }
        return fitting != 0;
    }

    /** Takes in the survey of cells that come after these, and after so many lines of their file. */
    void add(ColumnSurvey later, long linesBefore) {
        later.examples.forEach((trait, example) ->
                examples.putIfAbsent(trait, new Example(example.grid(), linesBefore + example.line(), example.text())));
        unmarked.add(later.unmarked);
        withPoint.add(later.withPoint);
        withComma.add(later.withComma);
        readings &= later.readings;
        values += later.values;
        strays += later.strays;
    }

    /** The readings that take every cell. None for text, or for a column without values. */
    int readings() {
        if (strays > 0 || values == 0) {
            return 0;
        }
        return has(Trait.NOT_FINITE) ? readings & Reading.NUMBERS : readings;
    }

    boolean isEmpty() {
        return values == 0 && examples.isEmpty();
    }

    boolean hasOnlyPlaceholders() {
        return values == 0 && examples.keySet().equals(Set.of(Trait.PLACEHOLDER));
    }

    /** The one cell that keeps the column from having a type, if there is such a one. */
    Optional<Example> onlyStray() {
        return example(Trait.STRAY).filter(unused -> strays == 1 && values > 0 && readings != 0);
    }

    /** The first stray, if there are values as well. */
    Optional<Example> strayAmongValues() {
        return example(Trait.STRAY).filter(unused -> values > 0);
    }

    boolean has(Trait trait) {
        return examples.containsKey(trait);
    }

    Optional<Example> example(Trait trait) {
        return Optional.ofNullable(examples.get(trait));
    }

    Magnitude magnitude(Reading mark) {
        return new Magnitude().add(unmarked).add(mark == Reading.DECIMAL_POINT ? withPoint : withComma);
    }

    private int numbers(Probe probe) {
        NumberCell number = probe.number;
        int fitting = 0;
        if (Reading.DECIMAL_POINT.isIn(readings) && probe.isNumber('.')) {
            if (!number.isMarked()) {
                unmarked.add(number);
                return readings & Reading.NUMBERS;
            }
            withPoint.add(number);
            fitting = Reading.DECIMAL_POINT.bit;
        }
        if (Reading.DECIMAL_COMMA.isIn(readings) && probe.isNumber(',')) {
            (number.isMarked() ? withComma : unmarked).add(number);
            noteIf(number.isMarked() && probe.separator == ',', Trait.MARK_IN_COMMA_SEPARATED_FILE, probe);
            noteIf(fitting != 0, Trait.POINT_OR_COMMA, probe);
            noteIf(fitting != 0 && (probe.separator == ';' || number.isFractional()), Trait.LIKELY_EUROPEAN, probe);
            fitting |= Reading.DECIMAL_COMMA.bit;
        }
        return fitting;
    }

    private int dates(Probe probe) {
        DateCell date = probe.date;
        int fitting = 0;
        if (Reading.DAY_FIRST.isIn(readings) && probe.isDate(DateOrder.DAY_FIRST)) {
            noteDate(probe);
            if (!date.dependsOnOrder()) {
                return readings & Reading.DATES;
            }
            fitting = Reading.DAY_FIRST.bit;
        }
        if (Reading.MONTH_FIRST.isIn(readings) && probe.isDate(DateOrder.MONTH_FIRST)) {
            noteDate(probe);
            noteIf(fitting != 0 && !date.isDotted(), Trait.DAY_OR_MONTH, probe);
            fitting |= Reading.MONTH_FIRST.bit;
        }
        return fitting;
    }

    private void noteDate(Probe probe) {
        DateCell date = probe.date;
        noteIf(date.hasTime(), Trait.TIME_OF_DAY, probe);
        noteIf(date.isDotted(), Trait.DOTTED_DATE, probe);
        noteIf(date.lacksCentury(), Trait.NO_CENTURY, probe);
        noteIf(date.timestamp().isFinerThanMicros(), Trait.FINER_THAN_MICROS, probe);
        noteIf(date.isBeyondNanos(), Trait.BEYOND_NANOS, probe);
    }

    private void noteIf(boolean shown, Trait trait, Probe probe) {
        if (shown) {
            note(trait, probe);
        }
    }

    private void note(Trait trait, Probe probe) {
        if (!examples.containsKey(trait)) {
            examples.put(trait, new Example(probe.grid, probe.line, probe.cell.toString()));
        }
    }
}
