package io.dlt4j.files.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.channels.Channels;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CodingErrorAction;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.BoundedInputStream;

/**
 * The characters of a file from one byte to another. The end is fixed when the file is first seen, so that both readings
 * of a file that is being appended to give the same rows.
 */
record CsvText(Path file, Charset charset, long start, long end) {
    private static final long PART_BYTES = 16L << 20;
    private static final String UNDECODABLE = "\uffff";

    /** The text after its byte order mark. */
    static CsvText of(Path file, Charset unmarked) throws IOException {
        try (BOMInputStream bytes = BOMInputStream.builder()
                .setPath(file)
                .setByteOrderMarks(
                        ByteOrderMark.UTF_8,
                        ByteOrderMark.UTF_16LE,
                        ByteOrderMark.UTF_16BE,
                        ByteOrderMark.UTF_32LE,
                        ByteOrderMark.UTF_32BE)
                .get()) {
            ByteOrderMark mark = bytes.getBOM();
            return mark == null
                    ? new CsvText(file, unmarked, 0, Files.size(file))
                    : new CsvText(file, Charset.forName(mark.getCharsetName()), mark.length(), Files.size(file));
        }
    }

    /** A reader that throws on bytes which are not of the charset. */
    Reader open() throws IOException {
        return new InputStreamReader(bytes(start), charset.newDecoder());
    }

    /** A reader that gets past such bytes. */
    BufferedReader openLeniently() throws IOException {
        CharsetDecoder decoder = charset.newDecoder()
                .onMalformedInput(CodingErrorAction.REPLACE)
                .onUnmappableCharacter(CodingErrorAction.REPLACE)
                .replaceWith(UNDECODABLE);
        return new BufferedReader(new InputStreamReader(bytes(start), decoder));
    }

    /** A decoder reads ahead, so the line at which it threw has to be looked for. */
    long undecodableLine() throws IOException {
        try (BufferedReader text = openLeniently()) {
            return 1
                    + text.lines()
                            .takeWhile(line -> !line.contains(UNDECODABLE))
                            .count();
        }
    }

    /** Cuts after line feeds, in the charsets in which that byte is never a part of another character. */
    List<CsvText> split() throws IOException {
        List<CsvText> parts = new ArrayList<>();
        long from = start;
        if (charset.equals(UTF_8) || charset.name().matches("ISO-8859-\\d+|windows-125\\d")) {
            while (end - from > PART_BYTES * 3 / 2) {
                long cut = afterLineFeed(from + PART_BYTES);
                parts.add(new CsvText(file, charset, from, cut));
                from = cut;
            }
        }
        parts.add(new CsvText(file, charset, from, end));
        return parts;
    }

    private long afterLineFeed(long from) throws IOException {
        try (InputStream bytes = new BufferedInputStream(bytes(from))) {
            long position = from;
            for (int next = 0; next != '\n' && (next = bytes.read()) >= 0; ) {
                position++;
            }
            return position;
        }
    }

    private InputStream bytes(long from) throws IOException {
        InputStream rest = Channels.newInputStream(Files.newByteChannel(file).position(from));
        return BoundedInputStream.builder()
                .setInputStream(rest)
                .setMaxCount(end - from)
                .get();
    }
}
