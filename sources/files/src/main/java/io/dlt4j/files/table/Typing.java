package io.dlt4j.files.table;

import io.dlt4j.DltException;
import io.dlt4j.ResourceContext;
import io.dlt4j.files.table.ColumnSurvey.Trait;
import io.dlt4j.schema.DataType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Chooses each column's type, given the surveys of all the files. Where a column's own cells leave the decimal mark or
 * the order of a date open, the other columns may settle it. Otherwise it is not guessed.
 */
final class Typing {
    private static final Logger LOG = LoggerFactory.getLogger(Typing.class);

    private final TableOptions options;
    private final ResourceContext context;

    /** The readings that some column needs. */
    private final int evidence;

    Typing(Collection<ColumnSurvey> columns, TableOptions options, ResourceContext context) {
        this.options = options;
        this.context = context;
        this.evidence = columns.stream()
                .filter(column -> Integer.bitCount(column.readings()) == 1)
                .filter(column -> !column.has(Trait.DOTTED_DATE) && !mayBeLists(column) && !mayBeCodes(column))
                .mapToInt(ColumnSurvey::readings)
                .reduce(0, (one, other) -> one | other);
    }

    /** The columns that have values, given the survey of each of the header's. */
    List<Output> outputs(Header header, List<ColumnSurvey> columns) {
        List<Output> outputs = new ArrayList<>();
        List<String> names = header.keys();
        for (int cell = 0; cell < names.size(); cell++) {
            String name = names.get(cell);
            ColumnSurvey column = columns.get(cell);
            Optional<DataType.Kind> known = known(name);
            Optional<ColumnType> type =
                    header.names().get(cell).isEmpty() && column.isEmpty() ? Optional.empty() : of(name, column, known);
            if (type.isPresent()) {
                outputs.add(new Output(cell, name, type.get()));
            }
            column.onlyStray()
                    .filter(stray -> known.isEmpty() && !stray.text().matches("0\\d+"))
                    .ifPresent(stray -> LOG.warn(
                            "The column {} is loaded as text, since {} has {} in it",
                            name,
                            stray.place(),
                            Refusal.quoted(stray.text())));
        }
        return outputs;
    }

    /** All columns, given the surveys of their first cells. Those that have no value yet are taken for text. */
    List<Output> guess(Header header, List<ColumnSurvey> columns) {
        List<String> names = header.keys();
        return IntStream.range(0, names.size())
                .mapToObj(cell -> new Output(
                        cell,
                        names.get(cell),
                        of(names.get(cell), columns.get(cell), known(names.get(cell)))
                                .orElse(ColumnType.TEXT)))
                .toList();
    }

    /** The type that the options ask for, or that the destination's column is declared or stored with. */
    private Optional<DataType.Kind> known(String name) {
        return options.allText
                        || options.textColumns.stream().map(Header::letters).anyMatch(Header.letters(name)::equals)
                ? Optional.of(DataType.Kind.TEXT)
                : context.columnType(name).map(DataType::kind);
    }

    /** Empty for a column without values, which is not created yet. */
    private Optional<ColumnType> of(String name, ColumnSurvey column, Optional<DataType.Kind> known) {
        if (known.filter(EnumSet.of(DataType.Kind.TEXT, DataType.Kind.JSON, DataType.Kind.BINARY)::contains)
                .isPresent()) {
            return Optional.of(ColumnType.TEXT);
        } else if (column.isEmpty() || (known.isPresent() && column.hasOnlyPlaceholders())) {
            return Optional.empty();
        }
        int readings = column.readings();
        if ((readings & Reading.NUMBERS) != 0) {
            return Optional.of(number(name, column, known.equals(Optional.of(DataType.Kind.DECIMAL))));
        } else if ((readings & Reading.DATES) != 0) {
            return Optional.of(date(name, column));
        } else if (Reading.BOOLEAN.isIn(readings)) {
            return Optional.of(new ColumnType(DataType.BOOL, Reading.BOOLEAN, false));
        }
        return Optional.of(ColumnType.TEXT);
    }

    private ColumnType number(String name, ColumnSurvey column, boolean decimal) {
        Reading mark = Reading.DECIMAL_POINT.isIn(column.readings()) ? Reading.DECIMAL_POINT : Reading.DECIMAL_COMMA;
        if (mayBeCodes(column)) {
            return ColumnType.TEXT;
        } else if (mayBeLists(column)) {
            if (Reading.DECIMAL_POINT.isIn(evidence)) {
                return ColumnType.TEXT;
            }
            throw unclearMark(name, column, Trait.MARK_IN_COMMA_SEPARATED_FILE);
        } else if (column.readings() == Reading.NUMBERS && column.has(Trait.POINT_OR_COMMA)) {
            mark = markOfOthers(column).orElseThrow(() -> unclearMark(name, column, Trait.POINT_OR_COMMA));
        }
        Magnitude magnitude = column.magnitude(mark);
        return magnitude.mayBeCodes()
                ? ColumnType.TEXT
                : new ColumnType(magnitude.type(column.has(Trait.NOT_FINITE), decimal), mark, false);
    }

    /** Whatever the decimal mark is. */
    private static boolean mayBeCodes(ColumnSurvey column) {
        return (column.readings() & Reading.NUMBERS) != 0
                && Stream.of(Reading.DECIMAL_POINT, Reading.DECIMAL_COMMA)
                        .allMatch(mark -> !mark.isIn(column.readings())
                                || column.magnitude(mark).mayBeCodes());
    }

    /** In a comma-separated file, "1,5" is as likely two things as one number. */
    private boolean mayBeLists(ColumnSurvey column) {
        return options.decimalMark.isEmpty()
                && column.readings() == Reading.DECIMAL_COMMA.bit
                && column.has(Trait.MARK_IN_COMMA_SEPARATED_FILE);
    }

    private Optional<Reading> markOfOthers(ColumnSurvey column) {
        int marks = evidence & Reading.NUMBERS;
        if (marks == Reading.DECIMAL_POINT.bit || (marks == 0 && !column.has(Trait.LIKELY_EUROPEAN))) {
            return Optional.of(Reading.DECIMAL_POINT);
        }
        return Optional.of(Reading.DECIMAL_COMMA)
                .filter(comma -> marks == comma.bit && !column.has(Trait.MARK_IN_COMMA_SEPARATED_FILE));
    }

    private ColumnType date(String name, ColumnSurvey column) {
        int orders = column.readings();
        if (orders == Reading.DATES && column.has(Trait.DAY_OR_MONTH)) {
            orders = evidence & Reading.DATES;
            if (Integer.bitCount(orders) != 1) {
                throw unclear(
                        name,
                        column,
                        Trait.DAY_OR_MONTH,
                        "may have the day or the month first",
                        Refusal.option("date_order") + " to day_first or month_first");
            }
        }
        if (column.has(Trait.NO_CENTURY)) {
            throw unclear(
                    name,
                    column,
                    Trait.NO_CENTURY,
                    "has a year without a century",
                    Refusal.option("first_year") + " to the earliest year that it may mean, such as 1950");
        }
        boolean nanos = column.has(Trait.FINER_THAN_MICROS);
        return nanos && column.has(Trait.BEYOND_NANOS)
                ? ColumnType.TEXT
                : new ColumnType(
                        column.has(Trait.TIME_OF_DAY) ? DataType.TIMESTAMP : DataType.DATE,
                        Reading.DAY_FIRST.isIn(orders) ? Reading.DAY_FIRST : Reading.MONTH_FIRST,
                        nanos);
    }

    private static DltException unclearMark(String name, ColumnSurvey column, Trait trait) {
        return unclear(
                name,
                column,
                trait,
                "depends on whether the decimal mark is a point or a comma",
                Refusal.option("decimal_mark") + " to \".\" or \",\"");
    }

    private static DltException unclear(String name, ColumnSurvey column, Trait trait, String doubt, String setting) {
        ColumnSurvey.Example example = column.example(trait).orElseThrow();
        return Refusal.of(
                example.place(),
                Refusal.quoted(example.text()) + " in the column " + Refusal.quoted(name) + " " + doubt
                        + ", and no other value settles it.",
                "Set " + setting + ", or keep the column as it is written with " + Refusal.option("text_columns")
                        + ".");
    }
}
