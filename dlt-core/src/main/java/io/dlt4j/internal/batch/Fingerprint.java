package io.dlt4j.internal.batch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.dlt4j.internal.value.Values;
import io.dlt4j.schema.KeyPath;
import java.util.List;
import org.apache.commons.codec.digest.MurmurHash3;

/**
 * A 128-bit hash of a record, or of its key, that does not depend on the order of keys or on the batch. Row ids and
 * cursors store it, so it must never change.
 */
public record Fingerprint(long high, long low) {
    private static final Fingerprint NOTHING = new Fingerprint(0, 0);

    /** Of all the values in a row and in its lists. */
    public static Fingerprint ofRow(Rows rows, int row) {
        Fingerprint sum = NOTHING;
        for (Column column : rows.columns()) {
            if (column.has(row)) {
                Object value = column.get(row);
                sum = sum.plus(of(column.path(), (Values.isQuoted(value) ? "\"" : ":") + Values.spell(value)));
            }
        }
        for (Rows list : rows.lists()) {
            int index = 0;
            for (int item : list.itemsOf(row).toArray()) {
                Fingerprint content = ofRow(list, item);
                sum = sum.plus(of(list.path(), "[" + index++ + "," + content.high + "," + content.low));
            }
        }
        return sum;
    }

    /** Of the spelling of a row's key, so that {@code 1} and {@code "1"}, which one column holds alike, are one key. */
    public static Fingerprint ofKey(List<Lookup> key, int row) {
        List<String> parts = key.stream()
                .map(part -> Values.spell(requireNonNullElse(part.get(row), "")))
                .toList();
        return of(new KeyPath(parts), "");
    }

    private static Fingerprint of(KeyPath path, String content) {
        StringBuilder text = new StringBuilder();
        for (String key : path.keys()) {
            text.append(key.length()).append('.').append(key);
        }
        long[] hash = MurmurHash3.hash128x64(text.append(content).toString().getBytes(UTF_8));
        return new Fingerprint(hash[0], hash[1]);
    }

    private Fingerprint plus(Fingerprint other) {
        return new Fingerprint(high + other.high, low + other.low);
    }
}
