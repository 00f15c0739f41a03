package io.dlt4j.internal.cursor;

import io.dlt4j.internal.batch.Batch;
import io.dlt4j.internal.batch.Fingerprint;
import io.dlt4j.internal.batch.Lookup;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/** The records of one batch that are new to a cursor, and the furthest of them. */
public final class Selection {
    private final Batch batch;
    private final List<Lookup> key;
    private final Window window;
    private final Boundary boundary;
    private final BitSet kept = new BitSet();

    /** Its marks are the records' numbers. */
    private final Front front;

    private boolean repeats;

    Selection(Batch batch, List<Lookup> key, Window window, Boundary boundary) {
        this.batch = batch;
        this.key = key;
        this.window = window;
        this.boundary = boundary;
        this.front = new Front(window);
    }

    public BitSet kept() {
        return kept;
    }

    /** Whether a record that was loaded before is kept, since the merge must see it with the other versions of its key. */
    public boolean repeats() {
        return repeats;
    }

    void consider(int record, Object given) {
        Supplier<String> place = () -> batch.place(record);
        CursorValue value = window.valueOf(given, place);
        if (window.contains(value, place)
                && window.sinceResuming(value, place) >= 0
                && !(window.sinceLast(value, place) == 0 && isSkipped(record))) {
            kept.set(record);
            if (front.reach(value, place)) {
                front.mark(record);
            }
        }
    }

    Optional<CursorValue> furthest() {
        return front.value();
    }

    /** That of the first record with the furthest value. */
    String place() {
        return batch.place((int) front.marks().findFirst().orElseThrow());
    }

    /** What the boundary will know the records with the furthest value by: a hash each, and under a merge its key's next. */
    long[] marks() {
        LongStream marks = switch (boundary.rule) {
            case SAME_KEY -> front.marks().map(record -> hash((int) record, true));
            case SAME_CONTENT -> front.marks().map(record -> hash((int) record, false));
            case UNCHANGED ->
                front.marks().flatMap(record -> LongStream.of(hash((int) record, false), hash((int) record, true)));
            case NEVER -> LongStream.empty();
        };
        return marks.toArray();
    }

    private boolean isSkipped(int record) {
        return switch (boundary.rule) {
            // A primary key may have been given since the boundary was stored, so a record is looked for both ways.
            case SAME_KEY -> boundary.meets(hash(record, true)) || boundary.meets(hash(record, false));
            case SAME_CONTENT -> boundary.meets(hash(record, false));
            case UNCHANGED -> isUnchangedAndUnrivalled(hash(record, false), hash(record, true));
            case NEVER -> false;
        };
    }

    private boolean isUnchangedAndUnrivalled(long content, long ofKey) {
        if (!boundary.has(content)) {
            boundary.rivals.add(ofKey, batch.origin());
            return false;
        }
        boolean contested = boundary.rivals.contest(ofKey, batch.origin());
        repeats |= contested;
        return !contested && boundary.meets(content);
    }

    /** A key that a transform has yet to make tells no records apart. */
    private long hash(int record, boolean byKey) {
        boolean keyed = byKey && key.stream().allMatch(part -> part.get(record) != null);
        return (keyed ? Fingerprint.ofKey(key, record) : Fingerprint.ofRow(batch.rows(), record)).high();
    }
}
