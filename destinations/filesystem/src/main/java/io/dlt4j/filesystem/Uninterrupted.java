package io.dlt4j.filesystem;

import java.io.IOException;
import org.apache.commons.io.function.IORunnable;

/** Lets a cancelled run clear up, although files and the AWS SDK refuse a thread that is interrupted. */
final class Uninterrupted {
    private Uninterrupted() {}

    static void run(IORunnable work) throws IOException {
        boolean interrupted = Thread.interrupted();
        try {
            work.run();
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
