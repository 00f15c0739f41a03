package io.dlt4j.files.table;

import static java.util.Objects.requireNonNullElse;

import io.dlt4j.DltException;
import io.dlt4j.internal.value.Values;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.CellType;
import org.jspecify.annotations.Nullable;

/** Spells a workbook's cells as a clean CSV file would. Only its format says that a number is a date or a code. */
final class ExcelCells {
    private static final Pattern DECORATION =
            Pattern.compile("\"[^\"]*\"|[\\\\_*].|\\[(?![hms]+])[^]]*]|;.*|general|am/pm");
    private static final Pattern PADDED = Pattern.compile("00+");

    /** How a workbook writes what XML cannot hold, such as a carriage return. */
    private static final Pattern ESCAPE = Pattern.compile("_x(\\p{XDigit}{4})_");

    private static final long MILLIS_PER_DAY = 86_400_000;

    /** Excel counts a 29 February 1900, which there never was. */
    private static final int FALSE_LEAP_DAY = 60;

    private enum Meaning {
        NUMBER,
        CODE,
        DATE,
        TIMESTAMP,
        TIME
    }

    private final String label;
    private final boolean from1904;
    private final Map<String, Meaning> meanings = new HashMap<>();
    private int line;
    private @Nullable Cell firstFormula;
    private boolean calculated;

    ExcelCells(String label, boolean from1904) {
        this.label = label;
        this.from1904 = from1904;
    }

    void copy(org.dhatim.fastexcel.reader.Row source, Row row) {
        // Rows that a file does not number are counted from 0 by the library.
        line = Math.max(line + 1, source.getRowNum());
        row.begin(line);
        for (Cell cell : source) {
            Object value = cell == null ? null : value(cell);
            if (cell != null && value instanceof BigDecimal number) {
                add(number.doubleValue(), digits(cell, number), format(cell), row);
            } else {
                row.add(value == null ? "" : unescaped(value.toString()), Row.Form.PLAIN);
            }
        }
    }

    /** Fails if no formula so far has more than what writers that cannot calculate store for each: nothing, or 0. */
    void requireResults() {
        if (firstFormula != null && !calculated) {
            throw uncalculated(firstFormula);
        }
    }

    private @Nullable Object value(Cell cell) {
        String raw = cell.getRawValue();
        if (cell.getType() == CellType.FORMULA) {
            if (raw == null) {
                throw uncalculated(cell);
            }
            firstFormula = requireNonNullElse(firstFormula, cell);
            calculated |= !raw.isEmpty() && !raw.equals("0");
        }
        return cell.getValue() == null ? raw : cell.getValue();
    }

    private DltException uncalculated(Cell cell) {
        return Refusal.of(
                "cell " + cell.getAddress() + " of " + label,
                "its formula has never been calculated.",
                "Open the workbook in a spreadsheet program, recalculate it and save it.");
    }

    private static String unescaped(String text) {
        return text.contains("_x")
                ? ESCAPE.matcher(text)
                        .replaceAll(code ->
                                Matcher.quoteReplacement(Character.toString(Integer.parseInt(code.group(1), 16))))
                : text;
    }

    /**
     * Excel writes 17 digits, of which the last are noise: 1234.56 as 1234.5599999999999. But other programs write
     * whole numbers that a double cannot hold.
     */
    private static String digits(Cell cell, BigDecimal number) {
        boolean whole = number.scale() == 0 && !StringUtils.containsAny(cell.getRawValue(), 'E', 'e');
        return (whole ? number : new BigDecimal(Values.spell(number.doubleValue())).stripTrailingZeros())
                .toPlainString();
    }

    /** The built-in formats of East Asian dates and times come without a pattern. */
    private static String format(Cell cell) {
        int id = requireNonNullElse(cell.getDataFormatId(), 0);
        boolean time = id == 32 || id == 33;
        boolean date = id == 14 || (id >= 27 && id <= 36) || (id >= 50 && id <= 58);
        return requireNonNullElse(cell.getDataFormatString(), time ? "h:mm" : date ? "yyyy-mm-dd" : "");
    }

    private void add(double number, String digits, String format, Row row) {
        Meaning meaning = number < 0 ? Meaning.NUMBER : meanings.computeIfAbsent(format, ExcelCells::meaning);
        long millis = Math.round(number * MILLIS_PER_DAY);
        switch (meaning) {
            case NUMBER -> row.add(digits, Row.Form.NUMBER);
            case CODE ->
                row.add(
                        StringUtils.isNumeric(digits) ? StringUtils.leftPad(digits, format.length(), '0') : digits,
                        Row.Form.NUMBER);
            case DATE, TIMESTAMP -> row.add(date(millis, meaning), Row.Form.PLAIN);
            case TIME -> row.add(time(Duration.ofMillis(millis)), Row.Form.PLAIN);
        }
    }

    private static Meaning meaning(String format) {
        String pattern = DECORATION.matcher(format.toLowerCase(Locale.ROOT)).replaceAll("");
        boolean timed = StringUtils.containsAny(pattern, 'h', 's');
        if (StringUtils.containsAny(pattern, 'y', 'd') || (!timed && pattern.contains("m"))) {
            return timed ? Meaning.TIMESTAMP : Meaning.DATE;
        } else if (timed) {
            return Meaning.TIME;
        }
        return PADDED.matcher(format).matches() ? Meaning.CODE : Meaning.NUMBER;
    }

    private String date(long millis, Meaning meaning) {
        LocalDate dayZero = from1904
                ? LocalDate.of(1904, 1, 1)
                : LocalDate.of(1899, 12, millis < FALSE_LEAP_DAY * MILLIS_PER_DAY ? 31 : 30);
        LocalDateTime moment = dayZero.atStartOfDay().plus(Duration.ofMillis(millis));
        return meaning == Meaning.DATE && millis % MILLIS_PER_DAY == 0
                ? moment.toLocalDate().toString()
                : DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(moment);
    }

    private static String time(Duration time) {
        String seconds = String.format(
                Locale.ROOT, "%02d:%02d:%02d", time.toHours(), time.toMinutesPart(), time.toSecondsPart());
        return time.toMillisPart() == 0 ? seconds : String.format(Locale.ROOT, "%s.%03d", seconds, time.toMillisPart());
    }
}
