package io.dlt4j.internal.batch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.SecureRandom;

/** Makes the values of {@code _dlt_id}: 84 bits, as 14 characters of base64. */
public final class RowIds {
    public static final int LENGTH = 14;

    private static final byte[] DIGITS =
            "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/".getBytes(UTF_8);
    private static final SecureRandom RANDOM = new SecureRandom();

    private final long high = RANDOM.nextLong();
    private final long start = RANDOM.nextLong();

    /** Ids that count up from a random one. They are as unlikely to clash as random ones, and compress far better. */
    public RowIds() {}

    public static String random() {
        byte[] id = new byte[LENGTH];
        new RowIds().write(0, id);
        return new String(id, UTF_8);
    }

    /** Writes the id that is {@code ordinal} after the first. */
    public void write(int ordinal, byte[] id) {
        write(high, start + ordinal, id);
    }

    /** Writes the id made of the low 42 bits of each number. */
    public static void write(long high, long low, byte[] id) {
        int half = LENGTH / 2;
        for (int digit = 0; digit < half; digit++) {
            int shift = 6 * (half - 1 - digit);
            id[digit] = DIGITS[(int) (high >>> shift) & 63];
            id[half + digit] = DIGITS[(int) (low >>> shift) & 63];
        }
    }
}
