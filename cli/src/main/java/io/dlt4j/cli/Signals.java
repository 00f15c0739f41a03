package io.dlt4j.cli;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.IntSupplier;

/** Turns SIGTERM and Ctrl-C into an interrupt, and keeps the JVM alive until the command has cleaned up. */
final class Signals {
    private static final int READER_GRACE_SECONDS = 5;

    private static volatile boolean received;

    private Signals() {}

    /** Whether the process has been told to end. */
    static boolean wasReceived() {
        return received;
    }

    /**
     * Runs a command on this thread and gives its exit status. After a signal the process ends with that status too, not
     * the signal's: a scheduler would take a load that did commit for a failure, and append it again.
     *
     * @param onlyReads whether the command can be abandoned if it does not stop, as when nobody reads its output
     */
    static int interrupting(boolean onlyReads, IntSupplier command) {
        Thread running = Thread.currentThread();
        CompletableFuture<Integer> status = new CompletableFuture<>();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            if (!status.isDone()) {
                received = true;
                running.interrupt();
                if (onlyReads) {
                    status.completeOnTimeout(Failures.FAILED, READER_GRACE_SECONDS, TimeUnit.SECONDS);
                }
                Runtime.getRuntime().halt(status.join());
            }
        }));
        try {
            status.complete(command.getAsInt());
        } finally {
            status.complete(Failures.FAILED);
        }
        return status.join();
    }
}
