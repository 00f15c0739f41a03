package io.dlt4j.internal.resource;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.util.Locale;
import java.util.function.LongFunction;
import org.apache.commons.io.input.BoundedInputStream;

/**
 * Names the place of a record for a message. A place is one number, so that it can travel with each row: a line counts
 * up from 1, and a record's ordinal counts down from -1.
 *
 * @param offset for a part of the file {@code name}, the byte at which its first line starts; otherwise 0
 */
public record Origin(String name, long offset) {
    public static Origin named(String name) {
        return new Origin(name, 0);
    }

    public static long record(long ordinal) {
        return -ordinal;
    }

    public String describe(long place) {
        return describer().apply(place);
    }

    /** Describes many places at the cost of one. */
    public LongFunction<String> describer() {
        try {
            long before = linesBefore();
            return place -> place < 0
                    ? String.format(Locale.ROOT, "record %,d of %s", -place, name)
                    : "line " + (before + place) + " of " + name;
        } catch (IOException fileIsGone) {
            return place -> "line " + place + " after byte " + offset + " of " + name;
        }
    }

    /** Counted only for a message, so that the parts of a file need not wait for each other. */
    private long linesBefore() throws IOException {
        if (offset == 0) {
            return 0;
        }
        InputStream before =
                BoundedInputStream.builder().setPath(name).setMaxCount(offset).get();
        try (BufferedReader lines = new BufferedReader(new InputStreamReader(before, ISO_8859_1))) {
            return lines.lines().count();
        }
    }
}
