package io.dlt4j.internal.cursor;

import io.dlt4j.internal.batch.Batch;
import io.dlt4j.internal.batch.Fingerprint;
import io.dlt4j.internal.batch.Lookup;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** The records of one batch that are new to a cursor, and the furthest of them. */
public final class Selection {
    private final Batch batch;
    private final List<Lookup> key;
    private final Window window;
    private final Boundary boundary;
    private final BitSet kept = new BitSet();

    /** Its marks are the records' numbers. */
    private final Front front;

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

    void consider(int record, Object given) {
        Supplier<String> place = () -> batch.place(record);
        CursorValue value = window.valueOf(given, place);
        if (window.contains(value, place)
                && window.sinceResuming(value, place) >= 0
                && !(window.sinceLast(value, place) == 0 && wasLoaded(record))) {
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

    /** What the boundary will know the records with the furthest value by. */
    long[] hashes() {
        return boundary.rule == Boundary.Rule.NEVER
                ? new long[0]
                : front.marks()
                        .map(record -> hash((int) record, boundary.rule == Boundary.Rule.SAME_KEY))
                        .toArray();
    }

    /** A primary key may have been given since the boundary was stored, so a record is looked for both ways. */
    private boolean wasLoaded(int record) {
        boolean byKey = boundary.rule == Boundary.Rule.SAME_KEY;
        return boundary.rule != Boundary.Rule.NEVER
                && (boundary.meets(hash(record, byKey)) || (byKey && boundary.meets(hash(record, false))));
    }

    /** A key that a transform has yet to make tells no records apart. */
    private long hash(int record, boolean byKey) {
        boolean keyed = byKey && key.stream().allMatch(part -> part.get(record) != null);
        return (keyed ? Fingerprint.ofKey(key, record) : Fingerprint.ofRow(batch.rows(), record)).high();
    }
}
