package io.dlt4j.internal.cursor;

import io.dlt4j.internal.resource.Origin;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.LongStream;

/**
 * The keys that have several versions at a merge's boundary. The last in source order wins, so none of them may be
 * skipped, although it is unchanged. Safe to share between threads.
 */
final class Rivals {
    private final long[] keys;
    private final Set<Change> changes = ConcurrentHashMap.newKeySet();

    /** Only within one origin do records come in source order, whatever the threads do. */
    private record Change(Origin origin, long key) {}

    /** Takes the hash of the key of each different record that was loaded. */
    Rivals(LongStream keys) {
        this.keys = keys.sorted().toArray();
    }

    /** Notes a new version of a key, which one that was loaded may yet follow. */
    void add(long key, Origin origin) {
        if (Arrays.binarySearch(keys, key) >= 0) {
            changes.add(new Change(origin, key));
        }
    }

    boolean contest(long key, Origin origin) {
        int index = Arrays.binarySearch(keys, key);
        return (index > 0 && keys[index - 1] == key)
                || (index >= 0 && index + 1 < keys.length && keys[index + 1] == key)
                || changes.contains(new Change(origin, key));
    }
}
