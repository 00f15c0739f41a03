package io.dlt4j.files.table;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.input.BoundedReader;
import org.apache.commons.lang3.StringUtils;

/**
 * How a text file parts its cells.
 *
 * @param spaced whether a space follows each separator
 * @param skippedLines those above the table, which need not be CSV
 */
record CsvDialect(char separator, Optional<Character> quote, boolean spaced, int skippedLines) {
    private static final List<Character> SEPARATORS = List.of('\t', ';', ',', '|');
    private static final Pattern EXCEL_HINT = Pattern.compile("(?i)\"?sep=(.)\"?[,;\\t]*");
    private static final int SAMPLED_LINES = 50;
    private static final int SAMPLED_CHARACTERS = 1 << 20;

    private static final Comparator<Trial> EVENNESS =
            Comparator.comparingLong(Trial::rowsOfThatWidth).thenComparingInt(Trial::width);

    /** FastCSV needs a quote and a comment sign. These are not characters, so no text has them. */
    private static final char NO_QUOTE = '\uffff';

    private static final char NO_COMMENT = '\ufffe';

    /** The first rows, as one separator parts them. */
    private record Trial(char separator, int width, long rowsOfThatWidth) {}

    static CsvDialect of(CsvText text, String label, TableOptions options) throws IOException {
        int skipped = options.headerLine
                        .or(() -> options.dataLine.filter(unused -> !options.columnNames.isEmpty()))
                        .orElse(1)
                - 1;
        List<String> lines = sample(text, skipped);
        if (!lines.isEmpty() && lines.get(0).indexOf(0) >= 0) {
            throw Refusal.of(
                    label,
                    "it is not " + text.charset() + " text.",
                    "If it is UTF-16, set " + Refusal.option("encoding") + " to UTF-16LE.");
        }
        Optional<Character> separator = options.separator;
        Matcher hint = EXCEL_HINT.matcher(lines.isEmpty() ? "" : lines.get(0));
        if (hint.matches()) {
            separator = separator.or(() -> Optional.of(hint.group(1).charAt(0)));
            lines = lines.subList(1, lines.size());
            skipped++;
        }
        String sample = String.join("\n", lines);
        Optional<Trial> best = separator.map(List::of).orElse(SEPARATORS).stream()
                .filter(candidate -> !options.quote.equals(Optional.of(candidate)))
                .map(candidate -> trial(candidate, options.quote, sample))
                .filter(trial -> trial.width() > 1)
                .max(EVENNESS);
        char chosen = separator.or(() -> best.map(Trial::separator)).orElse(',');
        return new CsvDialect(
                chosen,
                options.quote,
                best.filter(trial -> isSpaced(trial, sample)).isPresent(),
                skipped);
    }

    /** A parser that leaves blank and ragged rows to its caller. */
    CsvReader.CsvReaderBuilder parser() {
        return CsvReader.builder()
                .fieldSeparator(separator)
                .quoteCharacter(quote.orElse(NO_QUOTE))
                .commentCharacter(NO_COMMENT)
                .trimWhitespacesAroundQuotes(spaced)
                .skipEmptyLines(false)
                .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                .allowUnclosedQuote(false);
    }

    CsvDialect forLaterPart() {
        return new CsvDialect(separator, quote, spaced, 0);
    }

    private static List<String> sample(CsvText text, int skipped) throws IOException {
        try (BufferedReader lines = new BufferedReader(new BoundedReader(text.openLeniently(), SAMPLED_CHARACTERS))) {
            return lines.lines().skip(skipped).limit(SAMPLED_LINES).toList();
        }
    }

    private static Trial trial(char separator, Optional<Character> quote, String sample) {
        Map<Integer, Long> rowsByWidth = new HashMap<>();
        try {
            for (CsvRecord row : new CsvDialect(separator, quote, true, 0)
                    .parser()
                    .allowUnclosedQuote(true)
                    .ofCsvRecord(sample)) {
                if (row.getFieldCount() > 1 || !row.getField(0).isBlank()) {
                    rowsByWidth.merge(row.getFieldCount(), 1L, Long::sum);
                }
            }
        } catch (CsvParseException strayQuote) {
            // The rows before it still count. Reading the file will name the line.
        }
        return rowsByWidth.entrySet().stream()
                .map(rows -> new Trial(separator, rows.getKey(), rows.getValue()))
                .max(EVENNESS)
                .orElse(new Trial(separator, 0, 0));
    }

    /** The header decides: if it has no spaces, those in a record are part of its values. */
    private static boolean isSpaced(Trial trial, String sample) {
        String header = sample.lines()
                .filter(line -> line.indexOf(trial.separator()) >= 0)
                .findFirst()
                .orElse("");
        int spaces = StringUtils.countMatches(header, trial.separator() + " ");
        return trial.separator() != ' ' && spaces == StringUtils.countMatches(header, trial.separator());
    }
}
