package io.dlt4j.files.table;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import io.dlt4j.DltException;
import io.dlt4j.Limits;
import io.dlt4j.internal.cursor.Cursor;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.commons.lang3.exception.ExceptionUtils;

/**
 * The rows of a text file.
 *
 * @param longestRow in characters
 */
record CsvGrid(String label, CsvText text, CsvDialect dialect, int longestRow) implements Grid {

    static CsvGrid of(String label, Path file, TableOptions options, Limits limits) throws IOException {
        CsvText text = CsvText.of(file, options.encoding);
        return new CsvGrid(
                label, text, CsvDialect.of(text, label, options), (int) Math.min(limits.maxRecordBytes(), Row.LONGEST));
    }

    @Override
    public String place(long line) {
        return "line " + line + " of " + label;
    }

    @Override
    public Optional<Character> separator() {
        return Optional.of(dialect.separator());
    }

    @Override
    public Cursor open() throws IOException {
        return new Parser();
    }

    @Override
    public List<Grid> split() throws IOException {
        return text.split().stream()
                .<Grid>map(part -> new CsvGrid(
                        label, part, part.start() == text.start() ? dialect : dialect.forLaterPart(), longestRow))
                .toList();
    }

    private final class Parser extends AbstractBaseCsvCallbackHandler<Row> implements Cursor {
        private final BufferedReader characters = new BufferedReader(text.open());
        private final Iterator<Row> rows = dialect.parser()
                .maxBufferSize(longestRow)
                .build(this, characters)
                .iterator();
        private int linesToSkip = dialect.skippedLines();
        private Row row = new Row();

        Parser() throws IOException {}

        @Override
        public boolean next(Row target) throws IOException {
            row = target;
            try {
                while (linesToSkip > 0 && characters.readLine() != null) {
                    linesToSkip--;
                }
                return rows.hasNext() && rows.next() != null;
            } catch (CsvParseException | UncheckedIOException | CharacterCodingException e) {
                throw explain(ExceptionUtils.getRootCause(e));
            }
        }

        @Override
        protected void handleBegin(long line) {
            row.begin(dialect.skippedLines() + line);
        }

        @Override
        protected void handleField(int index, char[] buffer, int offset, int length, boolean quoted) {
            if (length > longestRow - row.length() - index) {
                throw tooLong();
            }
            int space = dialect.spaced() && !quoted && index > 0 && length > 0 && buffer[offset] == ' ' ? 1 : 0;
            row.add(buffer, offset + space, length - space, quoted ? Row.Form.QUOTED : Row.Form.PLAIN);
        }

        @Override
        protected Row buildRecord() {
            return row;
        }

        @Override
        public void close() throws IOException {
            characters.close();
        }

        private DltException explain(Throwable cause) throws IOException {
            String reason = String.valueOf(cause.getMessage());
            String noQuotes = "If the file does not quote its values, set " + Refusal.option("quote") + " to none.";
            if (cause instanceof DltException explained) {
                return explained;
            } else if (cause instanceof CharacterCodingException) {
                return Refusal.of(
                        place(text.undecodableLine()),
                        "it is not " + text.charset() + " text.",
                        "Save it as UTF-8, or set " + Refusal.option("encoding")
                                + " to the file's, such as windows-1252.");
            } else if (cause instanceof IOException failure) {
                throw failure;
            } else if (reason.startsWith("Unclosed quoted field")) {
                return Refusal.of(
                        place(row.line()),
                        "the file ends inside the quotes of value " + (row.size() + 1) + ".",
                        "If it is cut short, export it again. " + noQuotes);
            } else if (reason.startsWith("Unexpected character after closing quote")) {
                return Refusal.of(
                        place(row.line()),
                        "value " + (row.size() + 1) + " goes on after its closing quote.",
                        "Write a quote within quotes twice. " + noQuotes);
            }
            return reason.startsWith("The maximum buffer size")
                    ? tooLong()
                    : Refusal.of(place(row.line()), reason + ".", "");
        }

        private DltException tooLong() {
            return new DltException(
                    DltException.Kind.LIMIT_EXCEEDED,
                    String.format(
                            Locale.ROOT,
                            "Cannot read %s: the row is longer than %,d characters.",
                            place(row.line()),
                            longestRow),
                    "Look for a quote that is never closed. Otherwise raise maxRecordBytes in the pipeline's limits, and the JVM's heap.");
        }
    }
}
