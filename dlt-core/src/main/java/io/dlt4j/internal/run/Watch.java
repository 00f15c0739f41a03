package io.dlt4j.internal.run;

import io.dlt4j.destination.Transaction;

/** Cancels a transaction when the thread that uses it is interrupted, since calls into a driver ignore that. */
final class Watch implements AutoCloseable {
    private static final long PERIOD_MILLIS = 50;

    private final Thread watcher;

    Watch(Transaction transaction) {
        Thread watched = Thread.currentThread();
        watcher = new Thread(
                () -> {
                    try {
                        while (true) {
                            Thread.sleep(PERIOD_MILLIS);
                            if (watched.isInterrupted()) {
                                transaction.cancel();
                            }
                        }
                    } catch (InterruptedException closed) {
                        // The transaction is over.
                    }
                },
                "dlt4j-cancel");
        watcher.setDaemon(true);
        watcher.start();
    }

    @Override
    public void close() {
        watcher.interrupt();
        boolean interrupted = Thread.interrupted();
        try {
            watcher.join();
        } catch (InterruptedException e) {
            interrupted = true;
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
