package io.dlt4j.files.table;

import io.dlt4j.DltException;
import io.dlt4j.internal.Spelling;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.dhatim.fastexcel.reader.ExcelReaderException;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;
import org.dhatim.fastexcel.reader.Sheet;
import org.dhatim.fastexcel.reader.SheetVisibility;
import org.jspecify.annotations.Nullable;

/** The rows of one sheet of a workbook, streamed. */
record ExcelGrid(String label, Path file, String sheet) implements Grid {
    /** The sheet that was asked for, or else the only visible one that has anything in it. */
    static ExcelGrid of(String label, Path file, Optional<String> wanted) throws IOException {
        try (ReadableWorkbook workbook = openWorkbook(label, file, parts(label, file))) {
            List<String> names = workbook.getSheets().map(Sheet::getName).toList();
            if (wanted.isPresent() && !names.contains(wanted.get())) {
                throw Refusal.of(
                        label, "it has no sheet \"" + wanted.get() + "\".", Spelling.suggest(wanted.get(), names));
            }
            List<String> filled = wanted.isPresent() ? List.of(wanted.get()) : filledSheets(workbook);
            if (filled.size() > 1) {
                throw Refusal.of(
                        label,
                        "it has data in the sheets \"" + String.join("\", \"", filled) + "\".",
                        "Set " + Refusal.option("sheet") + " to the one to load.");
            }
            return new ExcelGrid(label, file, filled.isEmpty() ? names.get(0) : filled.get(0));
        } catch (ExcelReaderException | IllegalStateException e) {
            throw damaged(label, e);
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
    public Cursor open() throws IOException {
        ExcelParts parts = parts(label, file);
        ReadableWorkbook workbook = openWorkbook(label, file, parts);
        ExcelCells cells = new ExcelCells(label, workbook.isDate1904());
        return new Cursor() {
            private @Nullable Iterator<org.dhatim.fastexcel.reader.Row> rows;

            @Override
            public boolean next(Row row) throws IOException {
                try {
                    if (rows == null) {
                        rows = workbook.findSheet(sheet)
                                .orElseThrow()
                                .openStream()
                                .iterator();
                    }
                    boolean more = rows.hasNext();
                    if (more) {
                        cells.copy(rows.next(), row);
                    } else if (parts.wantsCalculating()) {
                        cells.requireResults();
                    }
                    return more;
                } catch (ExcelReaderException | IllegalStateException e) {
                    throw damaged(label, e);
                }
            }

            @Override
            public void close() throws IOException {
                workbook.close();
            }
        };
    }

    private static List<String> filledSheets(ReadableWorkbook workbook) throws IOException {
        List<String> filled = new ArrayList<>();
        for (Sheet sheet : workbook.getSheets().toList()) {
            try (var rows = sheet.openStream()) {
                if (sheet.getVisibility() == SheetVisibility.VISIBLE
                        && rows.anyMatch(row -> row.getFirstNonEmptyCell().isPresent())) {
                    filled.add(sheet.getName());
                }
            }
        }
        return filled;
    }

    private static ExcelParts parts(String label, Path file) {
        try {
            return ExcelParts.of(file);
        } catch (IOException e) {
            throw damaged(label, e);
        }
    }

    private static ReadableWorkbook openWorkbook(String label, Path file, ExcelParts parts) {
        try {
            return new ReadableWorkbook(file.toFile(), new ReadingOptions(parts.hasStyles(), false));
        } catch (IOException | RuntimeException e) {
            throw damaged(label, e);
        }
    }

    private static DltException damaged(String label, Exception cause) {
        if (String.valueOf(cause.getMessage()).equals("Unknown cell type : d")) {
            return Refusal.of(
                    label,
                    "its dates are stored as in Strict Open XML, which is not supported.",
                    "Save it as an ordinary Excel workbook, or as CSV.");
        }
        return new DltException(
                DltException.Kind.MALFORMED_INPUT,
                "Cannot read " + label + ": it is not a whole .xlsx workbook (" + cause.getMessage() + ").",
                "Save it again as .xlsx or, if it is a ZIP archive, unpack it.",
                cause);
    }
}
