package io.dlt4j.internal.extract;

import static java.util.Objects.requireNonNull;

import io.dlt4j.internal.spool.LoadPackage;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Supplier;
import org.slf4j.LoggerFactory;

/** The way of each resource's batches through its transforms, if it has any, to the load package. */
final class Passages implements AutoCloseable {
    private final Supplier<LoadPackage> scratch;
    private final Map<Integer, Receiver> entrances = new ConcurrentHashMap<>();
    /** Each comes before those that it sends to. */
    private final Deque<Passage> open = new ConcurrentLinkedDeque<>();

    Passages(Supplier<LoadPackage> scratch) {
        this.scratch = scratch;
    }

    void start(Extraction extraction, Stage stage) {
        Stage.Sink sink = stage.sink().orElseThrow();
        Receiver next = (worker, table, order, batch, arena) -> worker.spool(table, order, batch, sink.hints(), arena);
        for (int index = sink.transforms().size() - 1; index >= 0; index--) {
            Passage passage = new Passage(sink.transforms().get(index), extraction, stage, sink, scratch.get(), next);
            open.addFirst(passage);
            next = passage;
        }
        entrances.put(sink.resource(), next);
    }

    Receiver entrance(Stage.Sink sink) {
        return requireNonNull(entrances.get(sink.resource()));
    }

    List<Passage> of(Stage stage) {
        return open.stream().filter(passage -> passage.isOf(stage)).toList();
    }

    boolean isEmpty() {
        return open.isEmpty();
    }

    void finish(Worker worker) {
        open.forEach(passage -> passage.finish(worker));
    }

    @Override
    public void close() {
        for (Passage passage = open.poll(); passage != null; passage = open.poll()) {
            try {
                passage.close();
            } catch (RuntimeException e) {
                LoggerFactory.getLogger(Passages.class).warn("A transform could not be closed", e);
            }
        }
    }
}
