package io.dlt4j.internal;

import io.dlt4j.DltException;
import java.util.HashSet;
import java.util.Set;

/** The right to write to a file, among the threads of this JVM. A lock on the file keeps only other processes out. */
public final class WriterTurn implements AutoCloseable {
    private static final Set<String> TAKEN = new HashSet<>();

    private final String file;

    private WriterTurn(String file) {
        this.file = file;
    }

    /** Waits for the turn at a file, given by its real path, until the thread is interrupted. */
    public static WriterTurn await(String file) {
        synchronized (TAKEN) {
            try {
                while (!TAKEN.add(file)) {
                    TAKEN.wait();
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new DltException(
                        DltException.Kind.CANCELLED, "The run was cancelled while it waited for " + file + ".", "", e);
            }
        }
        return new WriterTurn(file);
    }

    @Override
    public void close() {
        synchronized (TAKEN) {
            TAKEN.remove(file);
            TAKEN.notifyAll();
        }
    }
}
