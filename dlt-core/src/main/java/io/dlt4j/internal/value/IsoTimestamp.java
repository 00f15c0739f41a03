package io.dlt4j.internal.value;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.time.Instant;
import java.time.YearMonth;
import java.util.Optional;

/**
 * Recognizes extended ISO 8601 with a time of day, such as {@code 2024-03-10T12:30} and {@code 2024-03-10
 * 12:30:45.5+05:30}. It works on bytes and throws nothing, since it is tried on every text column. It holds the last
 * timestamp that it parsed.
 */
public final class IsoTimestamp {
    private static final int SHORTEST = "2024-03-10T12:30".length();
    private static final int INVALID = Integer.MIN_VALUE;

    /** From the last day of February in the year -400. */
    private static final int DAYS_BEFORE_1970 = 865_566;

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
        int century = twoDigits(text, start, 99);
        int year = twoDigits(text, start + 2, 99);
        int month = twoDigits(text, start + 5, 12);
        int day = twoDigits(text, start + 8, 31);
        int hour = twoDigits(text, start + 11, 23);
        int minute = twoDigits(text, start + 14, 59);
        byte separator = text[start + 10];
        if ((century | year | hour | minute) < 0
                || month < 1
                || day < 1
                || (separator != 'T' && separator != ' ' && separator != 't')) {
            return false;
        }
        bytes = text;
        position = start + SHORTEST;
        end = limit;
        year += 100 * century;
        int second = seconds();
        int offset = offsetSeconds();
        if (second < 0
                || offset == INVALID
                || position != end
                || (day > 28 && day > YearMonth.of(year, month).lengthOfMonth())) {
            return false;
        }
        epochSecond = epochDay(year, month, day) * 86_400 + hour * 3_600L + minute * 60L + second - offset;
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

    /** Counts years from March, which puts the leap day last and spares the branches of {@code LocalDate}. */
    private static long epochDay(int year, int month, int day) {
        int fromMarch = 12 * (year + 400) + month - 3;
        int years = fromMarch / 12;
        return 365L * years
                + years / 4
                - years / 100
                + years / 400
                + (153 * (fromMarch % 12) + 2) / 5
                + day
                - DAYS_BEFORE_1970;
    }

    private int twoDigits(int most) {
        int value = end - position < 2 ? INVALID : twoDigits(bytes, position, most);
        position += value < 0 ? 0 : 2;
        return value;
    }

    private static int twoDigits(byte[] text, int index, int most) {
        int tens = text[index] - '0';
        int units = text[index + 1] - '0';
        int value = 10 * tens + units;
        return (tens | units | (9 - units) | (most - value)) < 0 ? INVALID : value;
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
