package io.dlt4j.internal.run;

import io.dlt4j.DltException;

/** Makes each failure say what state the dataset is in. */
final class Failures {
    private Failures() {}

    /** Work that an interrupt ends. */
    @FunctionalInterface
    interface Body<T> {
        T run() throws InterruptedException;
    }

    /** Whatever an interrupt broke on its way, it is a cancellation. */
    static <T> T explained(String unchanged, Body<T> body) {
        try {
            return body.run();
        } catch (InterruptedException | RuntimeException e) {
            if (e instanceof DltException failure && failure.outcome() == DltException.Outcome.UNKNOWN) {
                throw failure.stating(
                        "It is not known whether the load was committed; resuming it finds out, and finishes it if not.");
            } else if (e instanceof InterruptedException
                    || Thread.currentThread().isInterrupted()) {
                Thread.currentThread().interrupt();
                throw new DltException(DltException.Kind.CANCELLED, "The run was cancelled. " + unchanged, "", e);
            }
            throw e instanceof DltException failure ? failure.stating(unchanged) : (RuntimeException) e;
        }
    }
}
