package io.dlt4j.internal.cursor;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.dlt4j.DltException;
import io.dlt4j.Incremental;
import io.dlt4j.internal.Json;
import io.dlt4j.internal.Spelling;
import io.dlt4j.internal.batch.Batch;
import io.dlt4j.internal.batch.Fingerprint;
import io.dlt4j.internal.batch.Lookup;
import io.dlt4j.internal.naming.Names;
import io.dlt4j.internal.resource.Hints;
import io.dlt4j.internal.state.ResourceState;
import io.dlt4j.internal.value.Values;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** One resource's cursor during one run. Safe to share between threads, in any order of batches. */
public final class Cursor {
    private static final String LAST_VALUE = "last_value";
    private static final String FUNCTION = "last_value_func";

    private static final String HASHES = "boundary_hashes";

    private final String resource;
    private final Incremental spec;
    private final Hints hints;
    private final Names names;
    private final Boundary.Rule rule;
    private final Optional<CursorValue> last;
    private final Optional<CursorValue> start;
    private final Optional<CursorValue> end;
    private final Boundary boundary;

    private @Nullable CursorValue furthest;
    private LongStream.Builder atFurthest = LongStream.builder();
    private @Nullable CursorValue previous;
    private Optional<String> disorder = Optional.empty();
    private long skipped;
    private Optional<CursorValue> resumed = Optional.empty();
    private boolean held;

    /**
     * What the records so far have done to a cursor, for a later run of the same load.
     *
     * @param furthest as JSON
     * @param hashes those of the records with that value
     * @param met which records of the stored boundary have come
     */
    public record Progress(Optional<String> furthest, String hashes, String met) {}

    public Cursor(String resource, Incremental spec, Hints hints, Names names, ResourceState state) {
        this.resource = resource;
        this.spec = spec;
        this.hints = hints;
        this.names = names;
        this.rule = Boundary.Rule.of(hints, spec);
        this.end = spec.endValue().map(CursorValue::parse);
        Optional<JsonNode> stored = state.cursor(name()).filter(unused -> !isBackfill());
        if (stored.filter(json ->
                        !json.path(FUNCTION).asText().equals(spec.lastValue().toString()))
                .isPresent()) {
            throw invalid(
                    "was stored with another last_value_func than " + spec.lastValue() + ".",
                    "Change it back, or refresh the resource.");
        }
        this.last = stored.map(json -> CursorValue.read(json.path(LAST_VALUE)));
        this.start = findStart();
        if (start.isPresent() && end.isPresent() && compare(start.get(), end.get(), () -> "") > 0) {
            throw invalid(
                    "would end at " + end.get() + ", before its initial value " + start.get() + ".", "Swap the two.");
        }

        this.boundary = new Boundary(
                rule, stored.map(json -> json.path(HASHES).asText()).orElse(""));
    }

    /** Where a stored cursor is, in the source's spelling. */
    public static String lastValue(JsonNode stored) {
        return stored.path(LAST_VALUE).asText();
    }

    /** Whether the run neither reads nor moves the stored cursor. */
    public boolean isBackfill() {
        return end.isPresent();
    }

    public <V> Optional<V> start(Class<V> type) {
        return resumed.or(() -> start).map(value -> as(value, type));
    }

    public <V> Optional<V> end(Class<V> type) {
        return end.map(value -> as(value, type));
    }

    public synchronized long skipped() {
        return skipped;
    }

    /** Leaves out the records before a {@link Sequence.Step}, which an earlier run has loaded. Called before reading. */
    public void resumeAt(String value) {
        resumed = Optional.of(CursorValue.read(Json.parse(value)));
    }

    public synchronized Progress progress() {
        String hashes = Boundary.pack(atFurthest.build());
        Progress progress = new Progress(
                Optional.ofNullable(furthest).map(value -> Json.ascii(value.toJson())), hashes, boundary.met());
        restore(progress);
        return progress;
    }

    public synchronized void restore(Progress progress) {
        furthest = progress.furthest().map(Json::parse).map(CursorValue::read).orElse(null);
        atFurthest = LongStream.builder();
        Arrays.stream(Boundary.unpack(progress.hashes())).forEach(atFurthest);
        boundary.restoreMet(progress.met());
    }

    /** Keeps the cursor where it is, so that the next load reads again whatever is further on. Called before reading. */
    public void hold() {
        held = true;
    }

    /** The records of a batch that are new. The cursor moves only when they are passed to {@link #advance}. */
    public Selection select(Batch batch) {
        Selection selection = new Selection(batch);
        CursorPath values = values(batch);
        for (int record = 0; record < batch.count(); record++) {
            Object value = values.get(record);
            if (value == null) {
                selection.kept.set(record, keepsMissing(batch, record));
            } else {
                selection.consider(record, value);
            }
        }
        synchronized (this) {
            skipped += batch.count() - selection.kept.cardinality();
        }
        return selection;
    }

    /** Notes that the selected records are being loaded. */
    public void advance(Selection selection) {
        CursorValue reached = selection.furthest;
        if (reached == null || isBackfill() || held) {
            return;
        }
        long[] hashes = rule == Boundary.Rule.NEVER
                ? new long[0]
                : selection.atFurthest.stream()
                        .mapToLong(record -> selection.hash(record, rule == Boundary.Rule.SAME_KEY))
                        .toArray();
        reach(reached, hashes, () -> selection.batch.place(selection.atFurthest.nextSetBit(0)));
    }

    /** Takes in what other records have done to a copy of this cursor, of which it left out so many. */
    public synchronized void absorb(Progress other, long leftOut) {
        other.furthest()
                .map(Json::parse)
                .map(CursorValue::read)
                .ifPresent(reached -> reach(reached, Boundary.unpack(other.hashes()), () -> ""));
        follow(other);
        skipped += leftOut;
    }

    /** Notes which records of the stored boundary a copy of this cursor has met, so that they answer for no others. */
    public synchronized void follow(Progress other) {
        boundary.restoreMet(other.met());
    }

    /** Whether a copy has let one record of the stored boundary answer for another than this cursor has. */
    public synchronized boolean overlaps(Progress other) {
        return boundary.overlaps(other.met());
    }

    /** Whether every run takes this record again. A limit that counted it might never get past the stored cursor. */
    public boolean rereads(Selection record) {
        CursorValue value = record.furthest;
        return spec.ordered()
                && rule == Boundary.Rule.NEVER
                && value != null
                && last.isPresent()
                && compare(value, last.get(), () -> "") <= 0;
    }

    /** Notes whether the records, given one at a time, come in the cursor's order. */
    public synchronized void watchOrder(Selection record) {
        CursorValue value = record.furthest;
        if (value != null) {
            if (previous != null && disorder.isEmpty() && compare(value, previous, () -> record.batch.place(0)) < 0) {
                disorder = Optional.of(record.batch.place(0) + " has " + value + " after " + previous);
            }
            previous = value;
        }
    }

    /** The state once the loaded records are committed. Called once. */
    public synchronized ResourceState after(ResourceState state, boolean cutShort) {
        if (cutShort && spec.ordered() && disorder.isPresent()) {
            throw disordered(disorder.get());
        }
        CursorValue reached = furthest;
        if (reached == null || (cutShort && !spec.ordered())) {
            return state;
        }
        int order = last.map(value -> compare(reached, value, () -> "")).orElse(1);
        if (order < 0) {
            return state;
        }

        LongStream carried = order == 0 && rule != Boundary.Rule.NEVER ? boundary.carried() : LongStream.empty();
        ObjectNode json = Json.MAPPER
                .createObjectNode()
                .put(FUNCTION, spec.lastValue().toString())
                .put(HASHES, Boundary.pack(LongStream.concat(carried, atFurthest.build())));
        return state.withCursor(name(), json.set(LAST_VALUE, (order == 0 ? last.get() : reached).toJson()));
    }

    /** The records of one batch that are new, and the furthest of them. */
    public final class Selection {
        private final Batch batch;
        private final List<Lookup> key;
        private final BitSet kept = new BitSet();
        private final BitSet atFurthest = new BitSet();
        private @Nullable CursorValue furthest;

        private Selection(Batch batch) {
            this.batch = batch;
            this.key = hints.primaryKey().stream()
                    .map(name -> new Lookup(batch.rows(), name, names))
                    .toList();
        }

        public BitSet kept() {
            return kept;
        }

        private void consider(int record, Object given) {
            Supplier<String> place = () -> batch.place(record);
            CursorValue value = CursorValue.of(given)
                    .orElseThrow(() -> invalid(
                            "cannot put " + Values.quote(given) + ", in " + place.get() + ", in order.",
                            "Map it to a number, an ISO 8601 date or timestamp, or text that sorts."));
            if (!isInBounds(value, place)
                    || sinceResuming(value, place) < 0
                    || (last.isPresent() && compare(value, last.get(), place) == 0 && wasLoaded(record))) {
                return;
            }
            kept.set(record);
            int order = furthest == null ? 1 : compare(value, furthest, place);
            if (order > 0) {
                atFurthest.clear();
            }
            if (order >= 0) {
                furthest = order == 0 ? preferred(value, requireNonNull(furthest)) : value;
                atFurthest.set(record);
            }
        }

        /** A primary key may have been given since the boundary was stored, so a record is looked for both ways. */
        private boolean wasLoaded(int record) {
            if (rule == Boundary.Rule.NEVER) {
                return false;
            }
            long hash = hash(record, rule == Boundary.Rule.SAME_KEY);
            synchronized (Cursor.this) {
                return boundary.meets(hash) || (rule == Boundary.Rule.SAME_KEY && boundary.meets(hash(record, false)));
            }
        }

        /** A key that a transform has yet to make tells no records apart. */
        private long hash(int record, boolean byKey) {
            boolean keyed = byKey && key.stream().allMatch(part -> part.get(record) != null);
            return (keyed ? Fingerprint.ofKey(key, record) : Fingerprint.ofRow(batch.rows(), record)).high();
        }
    }

    CursorPath values(Batch batch) {
        return new CursorPath(batch.rows(), spec.cursorPath(), names);
    }

    boolean isInBounds(CursorValue value, Supplier<String> place) {
        return (start.isEmpty() || compare(value, start.get(), place) >= 0)
                && (end.isEmpty() || compare(value, end.get(), place) < 0);
    }

    /** Compares a value with where this run has gone on from. Any is further on than the beginning. */
    int sinceResuming(CursorValue value, Supplier<String> place) {
        return resumed.isEmpty() ? 1 : compare(value, resumed.get(), place);
    }

    DltException disordered(String evidence) {
        return invalid(
                "is declared as ordered, but " + evidence + ".",
                "Sort the source, or do not declare the cursor as ordered.");
    }

    private synchronized void reach(CursorValue reached, long[] hashes, Supplier<String> place) {
        int order = furthest == null ? 1 : compare(reached, furthest, place);
        if (order > 0) {
            atFurthest = LongStream.builder();
        }
        if (order >= 0) {
            furthest = order == 0 ? preferred(reached, requireNonNull(furthest)) : reached;
            Arrays.stream(hashes).forEach(atFurthest);
        }
    }

    private Optional<CursorValue> findStart() {
        Optional<CursorValue> initial = spec.initialValue().map(CursorValue::parse);
        if (last.isEmpty() || spec.lag().signum() == 0) {
            return last.or(() -> initial);
        }
        CursorValue lagged = last.get()
                .plus(spec.lastValue() == Incremental.LastValue.MAX ? spec.lag().negate() : spec.lag())
                .orElseThrow(() -> invalid(
                        "is at the text " + last.get() + ", from which no lag can be taken.", "Leave out the lag."));
        return initial.filter(
                        first -> compare(first, lagged, () -> "") > 0 && compare(first, last.get(), () -> "") <= 0)
                .or(() -> Optional.of(lagged));
    }

    private boolean keepsMissing(Batch batch, int record) {
        if (spec.onMissing() == Incremental.OnMissing.RAISE) {
            List<String> keys = batch.rows().columns().stream()
                    .filter(column -> column.has(record))
                    .map(column -> column.path().toString())
                    .toList();
            throw new DltException(
                    DltException.Kind.CURSOR_MISSING,
                    "Cannot load " + resource + ": " + batch.place(record) + " has no value for the cursor \""
                            + spec.cursorPath() + "\".",
                    "Set on_cursor_value_missing to include or exclude, or mend the record or the path. "
                            + Spelling.suggest(spec.cursorPath(), keys));
        }
        return spec.onMissing() == Incremental.OnMissing.INCLUDE;
    }

    /** Positive if {@code value} is further on than {@code other}, the way that the cursor moves. */
    int compare(CursorValue value, CursorValue other, Supplier<String> place) {
        int order = Integer.signum(value.compareTo(other).orElseThrow(() -> {
            String where = place.get();
            return invalid(
                    "cannot compare " + value + (where.isEmpty() ? "" : ", in " + where + ",") + " with " + other + ".",
                    "Give its values and bounds one type or, if the type has changed, refresh the resource.");
        }));
        return spec.lastValue() == Incremental.LastValue.MAX ? order : -order;
    }

    /** Of two spellings of one value, the same one whichever thread comes first. */
    private static CursorValue preferred(CursorValue one, CursorValue other) {
        return one.text().compareTo(other.text()) <= 0 ? one : other;
    }

    private <V> V as(CursorValue value, Class<V> type) {
        return value.as(type)
                .orElseThrow(() -> invalid(
                        "is at " + value + ", which is no " + type.getSimpleName() + ".", "Ask for it as a String."));
    }

    private String name() {
        return names.full(Names.keys(spec.cursorPath()));
    }

    private DltException invalid(String problem, String remedy) {
        return new DltException(
                DltException.Kind.CURSOR_INVALID,
                "The cursor \"" + spec.cursorPath() + "\" of " + resource + " " + problem,
                remedy);
    }
}
