package io.dlt4j.internal.extract;

import io.dlt4j.Fetcher;
import io.dlt4j.ResourceContext;
import io.dlt4j.internal.resource.Step;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.ObjLongConsumer;
import java.util.stream.Stream;
import org.apache.commons.lang3.function.Failable;
import org.jspecify.annotations.Nullable;

/** The fetches that one partition's records have started. Their records go on in the order of those that started them. */
final class Fetches implements AutoCloseable {
    private final Step.Fetch step;
    private final ResourceContext context;
    private final ObjLongConsumer<Object> next;
    private final Queue<Started> started = new ArrayDeque<>();
    private @Nullable Fetcher<Object, ?> fetcher;

    private record Started(Stream<?> records, long place) {}

    Fetches(Step.Fetch step, ResourceContext context, ObjLongConsumer<Object> next) {
        this.step = step;
        this.context = context;
        this.next = next;
    }

    void start(Object record, long place) {
        Fetcher<Object, ?> open =
                fetcher == null ? Failable.call(() -> step.fetcher().open(context)) : fetcher;
        fetcher = open;
        started.add(new Started(open.start(record), place));
        readUntil(open.ahead() - 1);
    }

    void finish() {
        readUntil(0);
    }

    @Override
    public void close() {
        if (fetcher != null) {
            fetcher.close();
        }
        started.forEach(unread -> unread.records().close());
    }

    private void readUntil(int left) {
        while (started.size() > left) {
            Started oldest = started.remove();
            try (Stream<?> records = oldest.records()) {
                records.sequential().forEachOrdered(record -> next.accept(record, oldest.place()));
            }
        }
    }
}
