package io.dlt4j.internal.cursor;

import io.dlt4j.Incremental;
import io.dlt4j.internal.resource.Hints;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.BitSet;
import java.util.stream.LongStream;

/**
 * The records that were loaded with the cursor's last value. The next run reads that value again, in case more records
 * have got it since, and these are the ones to skip. Each is a 64-bit hash, stored as sorted bytes in base64.
 * Safe to share between threads.
 */
final class Boundary {
    final Rule rule;
    private final long[] stored;
    private final BitSet met = new BitSet();

    /** When a record at the boundary is one that was loaded. */
    enum Rule {
        /** It has the same primary key. */
        SAME_KEY,
        /** It has the same content, and no more such records have come than were loaded. */
        SAME_CONTENT,
        /** As above, but a record that the source no longer has may have been merged over, and so is forgotten. */
        UNCHANGED,
        /** Never: the merge must see every record of a key, or of a group, to come out right. */
        NEVER;

        static Rule of(Hints hints, Incremental cursor) {
            if (!hints.merges()) {
                return hints.primaryKey().isEmpty() ? SAME_CONTENT : SAME_KEY;
            }
            return hints.mergesGroups() || cursor.lag().signum() > 0 ? NEVER : UNCHANGED;
        }
    }

    Boundary(Rule rule, String packed) {
        this.rule = rule;
        this.stored = unpack(packed);
    }

    /** Whether a record was loaded. One stored hash answers for one record, unless it is of a key. */
    synchronized boolean meets(long hash) {
        int first = Arrays.binarySearch(stored, hash);
        if (first < 0) {
            return false;
        }
        int low = 0;
        while (low < first) {
            int middle = (low + first) >>> 1;
            if (stored[middle] < hash) {
                low = middle + 1;
            } else {
                first = middle;
            }
        }
        int unmet = met.nextClearBit(first);
        boolean found = unmet < stored.length && stored[unmet] == hash;
        if (found) {
            met.set(unmet);
        }
        return found || rule == Rule.SAME_KEY;
    }

    /** The hashes that stay when more records are loaded with the same last value. */
    synchronized LongStream carried() {
        return rule == Rule.UNCHANGED ? met.stream().mapToLong(index -> stored[index]) : Arrays.stream(stored);
    }

    /** Which of the stored hashes have answered for a record, for {@link #restoreMet}. */
    synchronized String met() {
        return Base64.getEncoder().encodeToString(met.toByteArray());
    }

    synchronized void restoreMet(String packed) {
        met.or(BitSet.valueOf(Base64.getDecoder().decode(packed)));
    }

    /** Whether a hash that answers for only one record has done so both here and in what {@link #met} gave elsewhere. */
    synchronized boolean overlaps(String packed) {
        return rule != Rule.SAME_KEY
                && met.intersects(BitSet.valueOf(Base64.getDecoder().decode(packed)));
    }

    static long[] unpack(String packed) {
        LongBuffer hashes = ByteBuffer.wrap(Base64.getDecoder().decode(packed)).asLongBuffer();
        long[] unpacked = new long[hashes.remaining()];
        hashes.get(unpacked);
        return unpacked;
    }

    static String pack(LongStream hashes) {
        long[] sorted = hashes.sorted().toArray();
        ByteBuffer bytes = ByteBuffer.allocate(sorted.length * Long.BYTES);
        bytes.asLongBuffer().put(sorted);
        return Base64.getEncoder().encodeToString(bytes.array());
    }
}
