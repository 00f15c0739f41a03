package io.dlt4j.internal.cursor;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.dlt4j.DltException;
import io.dlt4j.Incremental;
import io.dlt4j.internal.Json;
import io.dlt4j.internal.Spelling;
import io.dlt4j.internal.batch.Batch;
import io.dlt4j.internal.batch.Lookup;
import io.dlt4j.internal.naming.Names;
import io.dlt4j.internal.resource.Hints;
import io.dlt4j.internal.state.ResourceState;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * One resource's cursor during one run: how far the loaded records have moved it, and what is stored of that. Safe to
 * share between threads, in any order of batches.
 */
public final class Cursor {
    private static final String LAST_VALUE = "last_value";
    private static final String FUNCTION = "last_value_func";

    private final String resource;
    private final Incremental spec;
    private final Hints hints;
    private final Names names;
    private final Window window;
    private final Boundary boundary;

    /** Its marks are those of {@link Selection#marks}. */
    private Front front;

    private @Nullable CursorValue previous;
    private Optional<String> disorder = Optional.empty();
    private long skipped;
    private boolean held;
    private boolean seen;

    /**
     * What the records so far have done to a cursor, for a later run of the same load.
     *
     * @param furthest as JSON
     * @param hashes the marks of the records with that value
     * @param met which records of the stored boundary have come
     */
    public record Progress(Optional<String> furthest, String hashes, String met) {}

    public Cursor(String resource, Incremental spec, Hints hints, Names names, ResourceState state) {
        this.resource = resource;
        this.spec = spec;
        this.hints = hints;
        this.names = names;
        Optional<JsonNode> stored = state.cursor(name()).filter(unused -> !isBackfill());
        if (stored.filter(json ->
                        !json.path(FUNCTION).asText().equals(spec.lastValue().toString()))
                .isPresent()) {
            throw Window.invalid(
                    resource,
                    spec,
                    "was stored with another last_value_func than " + spec.lastValue() + ".",
                    "Change it back, or refresh the resource.");
        }
        this.window = new Window(resource, spec, stored.map(json -> CursorValue.read(json.path(LAST_VALUE))));
        this.front = new Front(window);
        this.boundary = new Boundary(Boundary.Rule.of(hints, spec), stored.orElse(MissingNode.getInstance()));
    }

    /** Where a stored cursor is, in the source's spelling. */
    public static String lastValue(JsonNode stored) {
        return stored.path(LAST_VALUE).asText();
    }

    /** Whether the run neither reads nor moves the stored cursor. */
    public boolean isBackfill() {
        return spec.endValue().isPresent();
    }

    public <V> Optional<V> start(Class<V> type) {
        return window.start(type);
    }

    public <V> Optional<V> end(Class<V> type) {
        return window.end(type);
    }

    public synchronized long skipped() {
        return skipped;
    }

    /** Leaves out the records before a {@link Sequence.Step}, which an earlier run has loaded. Called before reading. */
    public void resumeAt(String value) {
        window.resumeAt(CursorValue.read(Json.parse(value)));
    }

    public synchronized Progress progress() {
        return new Progress(
                front.value().map(value -> Json.ascii(value.toJson())), Boundary.pack(front.marks()), boundary.met());
    }

    /** Takes up what an earlier run had done. Called before reading. */
    public synchronized void restore(Progress progress) {
        front = new Front(window);
        absorb(progress, 0);
    }

    /** Keeps the cursor where it is, so that the next load reads again whatever is further on. Called before reading. */
    public void hold() {
        held = true;
    }

    /** The records of a batch that are new. The cursor moves only when they are passed to {@link #advance}. */
    public Selection select(Batch batch) {
        List<Lookup> key = hints.primaryKey().stream()
                .map(name -> new Lookup(batch.rows(), name, names))
                .toList();
        Selection selection = new Selection(batch, key, window, boundary);
        CursorPath values = values(batch);
        for (int record = 0; record < batch.count(); record++) {
            Object value = values.get(record);
            if (value == null) {
                selection.kept().set(record, keepsMissing(batch, record));
            } else {
                selection.consider(record, value);
            }
        }
        synchronized (this) {
            skipped += batch.count() - selection.kept().cardinality();
            seen |= batch.count() > 0;
        }
        return selection;
    }

    /** Notes that the selected records are being loaded. */
    public void advance(Selection selection) {
        if (!isBackfill() && !held) {
            selection.furthest().ifPresent(reached -> reach(reached, selection.marks(), selection::place));
        }
    }

    /** Takes in what other records have done to a copy of this cursor, of which it left out so many. */
    public synchronized void absorb(Progress other, long leftOut) {
        other.furthest()
                .map(Json::parse)
                .map(CursorValue::read)
                .ifPresent(reached -> reach(reached, Boundary.unpack(other.hashes()), Window.NOWHERE));
        follow(other);
        skipped += leftOut;
    }

    /** Notes which records of the stored boundary a copy of this cursor has met, so that they answer for no others. */
    public void follow(Progress other) {
        boundary.restoreMet(other.met());
    }

    /** Whether a copy has let one record of the stored boundary answer for another than this cursor has. */
    public boolean overlaps(Progress other) {
        return boundary.overlaps(other.met());
    }

    /** Whether every run takes this record again. A limit that counted it might never get past the stored cursor. */
    public boolean rereads(Selection record) {
        return spec.ordered()
                && (boundary.rule == Boundary.Rule.NEVER || record.repeats())
                && record.furthest()
                        .filter(value -> window.sinceLast(value, Window.NOWHERE) <= 0)
                        .isPresent();
    }

    /** Notes whether the records, given one at a time, come in the cursor's order. */
    public synchronized void watchOrder(Selection record) {
        record.furthest().ifPresent(value -> {
            if (previous != null && disorder.isEmpty() && window.compare(value, previous, record::place) < 0) {
                disorder = Optional.of(record.place() + " has " + value + " after " + previous);
            }
            previous = value;
        });
    }

    /** The state once the loaded records are committed. Called once. */
    public synchronized ResourceState after(ResourceState state, boolean cutShort) {
        if (cutShort && spec.ordered() && disorder.isPresent()) {
            throw window.disordered(disorder.get());
        }
        CursorValue reached = front.value().orElse(null);
        if (reached == null || (cutShort && !spec.ordered())) {
            return state;
        }
        int order = window.sinceLast(reached, Window.NOWHERE);
        if (order < 0) {
            return state;
        }

        ObjectNode json =
                Json.MAPPER.createObjectNode().put(FUNCTION, spec.lastValue().toString());
        boundary.store(LongStream.concat(order == 0 ? boundary.carried() : LongStream.empty(), front.marks()), json);
        return state.withCursor(
                name(), json.set(LAST_VALUE, (order == 0 ? window.last.orElseThrow() : reached).toJson()));
    }

    CursorPath values(Batch batch) {
        return new CursorPath(batch.rows(), spec.cursorPath(), names);
    }

    Window window() {
        return window;
    }

    private synchronized void reach(CursorValue reached, long[] hashes, Supplier<String> place) {
        if (front.reach(reached, place)) {
            Arrays.stream(hashes).forEach(front::mark);
        }
    }

    private boolean keepsMissing(Batch batch, int record) {
        if (spec.onMissing() == Incremental.OnMissing.RAISE) {
            boolean known = isKnown(batch);
            List<String> keys = batch.rows().columns().stream()
                    .map(column -> column.path().toString())
                    .distinct()
                    .toList();
            throw new DltException(
                    known ? DltException.Kind.CURSOR_MISSING : DltException.Kind.INVALID_HINTS,
                    "Cannot load " + resource + ": " + batch.place(record) + " has no value for the cursor \""
                            + spec.cursorPath() + "\".",
                    "Set on_cursor_value_missing to include or exclude, or mend the "
                            + (known ? "record." : "path. " + Spelling.suggest(spec.cursorPath(), keys)));
        }
        return spec.onMissing() == Incremental.OnMissing.INCLUDE;
    }

    /** Whether any record so far has had the column or a value. If none has, the path is at fault rather than a record. */
    private synchronized boolean isKnown(Batch batch) {
        CursorPath values = values(batch);
        return seen
                || values.isColumn()
                || window.last.isPresent()
                || front.value().isPresent()
                || IntStream.range(0, batch.count()).anyMatch(record -> values.get(record) != null);
    }

    private String name() {
        return names.full(Names.keys(spec.cursorPath()));
    }
}
