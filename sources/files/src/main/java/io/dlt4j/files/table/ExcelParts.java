package io.dlt4j.files.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;

/**
 * What a workbook says of itself, and the library that reads it does not tell.
 *
 * @param hasStyles which the format leaves optional
 * @param wantsCalculating whether its writer asks for all formulas to be calculated when it is opened
 */
record ExcelParts(boolean hasStyles, boolean wantsCalculating) {
    private static final int MOST_BYTES = 1 << 22;
    private static final Pattern CALCULATE_ON_LOAD = Pattern.compile("fullCalcOnLoad=[\"'](1|true)");

    static ExcelParts of(Path file) throws IOException {
        try (ZipFile zip = ZipFile.builder().setPath(file).get()) {
            boolean hasStyles = text(zip, "[Content_Types].xml").contains("spreadsheetml.styles+xml");
            if (!hasStyles && zip.getEntry("xl/styles.xml") != null) {
                // Without them, dates would be taken for numbers.
                throw new IOException("its list of parts lacks the styles");
            }
            return new ExcelParts(
                    hasStyles,
                    CALCULATE_ON_LOAD.matcher(text(zip, "xl/workbook.xml")).find());
        }
    }

    private static String text(ZipFile zip, String name) throws IOException {
        ZipArchiveEntry entry = zip.getEntry(name);
        try (InputStream bytes = entry == null ? InputStream.nullInputStream() : zip.getInputStream(entry)) {
            return new String(bytes.readNBytes(MOST_BYTES), UTF_8);
        }
    }
}
