package io.dlt4j.files.table;

import io.dlt4j.DltException;
import io.dlt4j.internal.Spelling;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import javax.xml.stream.XMLStreamException;
import org.apache.commons.io.IOUtils;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** The rows of one sheet of a workbook, streamed. */
record ExcelGrid(String label, Path file, ExcelWorkbook.Sheet sheet) implements Grid {
    /** The sheet that was asked for, or else the only visible one that has anything in it. */
    static ExcelGrid of(String label, Path file, Optional<String> wanted) {
        try (ExcelWorkbook workbook = new ExcelWorkbook(file)) {
            return new ExcelGrid(
                    label, file, wanted.isPresent() ? named(label, workbook, wanted.get()) : filled(label, workbook));
        } catch (IOException | XMLStreamException | ExcelXml.TooLarge e) {
            throw unreadable(label, e);
        }
    }

    @Override
    public String place(long line) {
        return "row " + line + " of " + label;
    }

    @Override
    public Optional<Character> separator() {
        return Optional.empty();
    }

    @Override
    public Cursor open() {
        ExcelWorkbook workbook;
        try {
            workbook = new ExcelWorkbook(file);
        } catch (IOException | XMLStreamException | ExcelXml.TooLarge e) {
            throw unreadable(label, e);
        }
        return new Cursor() {
            private @Nullable ExcelRows rows;

            @Override
            public boolean next(Row row) {
                try {
                    if (rows == null) {
                        rows = new ExcelRows(label, workbook, sheet);
                    }
                    return rows.next(row);
                } catch (IOException | XMLStreamException | ExcelXml.TooLarge e) {
                    throw unreadable(label, e);
                }
            }

            @Override
            public void close() throws IOException {
                IOUtils.close(rows, workbook);
            }
        };
    }

    private static ExcelWorkbook.Sheet named(String label, ExcelWorkbook workbook, String name) {
        List<String> names = names(workbook.sheets());
        if (!names.contains(name)) {
            throw Refusal.of(label, "it has no sheet \"" + name + "\".", Spelling.suggest(name, names));
        }
        return workbook.sheets().get(names.indexOf(name));
    }

    private static ExcelWorkbook.Sheet filled(String label, ExcelWorkbook workbook)
            throws IOException, XMLStreamException {
        List<ExcelWorkbook.Sheet> filled = new ArrayList<>();
        for (ExcelWorkbook.Sheet sheet : workbook.sheets()) {
            if (sheet.visible()) {
                try (ExcelRows rows = new ExcelRows(label, workbook, sheet)) {
                    if (rows.findContent()) {
                        filled.add(sheet);
                    }
                }
            }
        }
        if (filled.size() > 1) {
            throw Refusal.of(
                    label,
                    "it has data in the sheets \"" + String.join("\", \"", names(filled)) + "\".",
                    "Set " + Refusal.option("sheet") + " to the one to load.");
        }
        return (filled.isEmpty() ? workbook.sheets() : filled).get(0);
    }

    private static List<String> names(List<ExcelWorkbook.Sheet> sheets) {
        return sheets.stream().map(ExcelWorkbook.Sheet::name).toList();
    }

    private static DltException unreadable(String label, Exception cause) {
        if (cause instanceof ExcelXml.TooLarge) {
            return new DltException(
                    DltException.Kind.LIMIT_EXCEEDED,
                    "Cannot read " + label + ": " + cause.getMessage(),
                    "The limit is a share of the JVM's heap: raise that, or save the sheet as CSV.");
        }
        return new DltException(
                DltException.Kind.MALFORMED_INPUT,
                "Cannot read " + label + ": it is not a whole .xlsx workbook ("
                        + StringUtils.normalizeSpace(cause.getMessage()) + ").",
                "Save it again as .xlsx or, if it is a ZIP archive, unpack it.",
                cause);
    }
}
