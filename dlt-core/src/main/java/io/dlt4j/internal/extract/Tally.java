package io.dlt4j.internal.extract;

import java.util.Optional;
import java.util.function.LongConsumer;

/** Counts one outlet's records for the listener, and tells it often enough that a slow source shows. For one thread. */
final class Tally {
    private static final long PERIOD_NANOS = 100_000_000;

    private final Optional<LongConsumer> listener;
    private long untold;
    private long told = System.nanoTime();

    Tally(Optional<LongConsumer> listener) {
        this.listener = listener;
    }

    void add(int records) {
        if (listener.isPresent()) {
            untold += records;
            if (System.nanoTime() - told >= PERIOD_NANOS) {
                flush();
            }
        }
    }

    void flush() {
        if (untold > 0) {
            listener.orElseThrow().accept(untold);
            untold = 0;
            told = System.nanoTime();
        }
    }
}
