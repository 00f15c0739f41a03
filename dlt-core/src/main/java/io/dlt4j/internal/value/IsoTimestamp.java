package io.dlt4j.internal.value;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.time.Instant;
import java.time.LocalDate;
import java.time.Month;
import java.time.Year;
import java.util.Optional;

/**
 * Recognizes extended ISO 8601 with a time of day, such as {@code 2024-03-10T12:30} and {@code 2024-03-10
 * 12:30:45.5+05:30}. It works on bytes and throws nothing, since it is tried on every text column. It holds the last
 * timestamp that it parsed.
 */
public final class IsoTimestamp {
    private static final int SHORTEST = "2024-03-10T12:30".length();
    private static final int INVALID = Integer.MIN_VALUE;

    private byte[] bytes = new byte[0];
    private int position;
    private int end;

    private long epochSecond;
    private int nano;
    private boolean finerThanNanos;
    private boolean zoned;

    public static Optional<IsoTimestamp> of(String text) {
        byte[] ascii = text.getBytes(ISO_8859_1);
        return Optional.of(new IsoTimestamp()).filter(timestamp -> timestamp.parse(ascii, 0, ascii.length));
    }

    /** Whether the bytes are a timestamp. */
    public boolean parse(byte[] text, int start, int limit) {
        if (limit - start < SHORTEST || text[start + 4] != '-' || text[start + 7] != '-' || text[start + 13] != ':') {
            return false;
        }
        bytes = text;
        position = start;
        end = limit;
        int century = twoDigits(99);
        int year = twoDigits(99);
        int month = skip('-') ? twoDigits(12) : INVALID;
        int day = skip('-') ? twoDigits(31) : INVALID;
        int hour = skip('T') || skip(' ') || skip('t') ? twoDigits(23) : INVALID;
        int minute = skip(':') ? twoDigits(59) : INVALID;
        int second = seconds();
        int offset = offsetSeconds();
        if ((century | year | hour | minute | second) < 0
                || month < 1
                || day < 1
                || offset == INVALID
                || position != end) {
            return false;
        }
        year += 100 * century;
        if (day > Month.of(month).length(Year.isLeap(year))) {
            return false;
        }
        epochSecond =
                LocalDate.of(year, month, day).toEpochDay() * 86_400 + hour * 3_600L + minute * 60L + second - offset;
        return true;
    }

    /** Read in UTC if it has no offset. */
    public Instant instant() {
        return Instant.ofEpochSecond(epochSecond, nano);
    }

    public long micros() {
        return epochSecond * 1_000_000 + nano / 1_000;
    }

    /** The day in UTC, counted from 1970. */
    public long epochDay() {
        return Math.floorDiv(epochSecond, 86_400);
    }

    public boolean isFinerThanMicros() {
        return finerThanNanos || nano % 1_000 != 0;
    }

    public boolean isZoned() {
        return zoned;
    }

    private int seconds() {
        nano = 0;
        finerThanNanos = false;
        if (!skip(':')) {
            return 0;
        }
        int second = twoDigits(59);
        if (skip('.') || skip(',')) {
            int first = position;
            for (int unit = 100_000_000; position < end && isDigit(bytes[position]); unit /= 10) {
                int digit = bytes[position++] - '0';
                nano += digit * unit;
                finerThanNanos |= unit == 0 && digit != 0;
            }
            return position > first ? second : INVALID;
        }
        return second;
    }

    private int offsetSeconds() {
        zoned = position < end;
        if (!zoned || skip('Z') || skip('z')) {
            return 0;
        }
        int sign = skip('+') ? 1 : skip('-') ? -1 : 0;
        int hours = twoDigits(23);
        int minutes = skip(':') || position < end ? twoDigits(59) : 0;
        return sign == 0 || (hours | minutes) < 0 ? INVALID : sign * (hours * 3_600 + minutes * 60);
    }

    private int twoDigits(int most) {
        if (end - position < 2 || !isDigit(bytes[position]) || !isDigit(bytes[position + 1])) {
            return INVALID;
        }
        int value = 10 * (bytes[position] - '0') + bytes[position + 1] - '0';
        position += 2;
        return value <= most ? value : INVALID;
    }

    private boolean skip(char expected) {
        boolean found = position < end && bytes[position] == expected;
        position += found ? 1 : 0;
        return found;
    }

    private static boolean isDigit(byte character) {
        return character >= '0' && character <= '9';
    }
}
