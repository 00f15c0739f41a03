package io.dlt4j.cli.progress;

import io.dlt4j.LoadListener;
import io.dlt4j.cli.terminal.Tty;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Shows one run from a thread of its own, so that a stalled source still gives signs of life. */
public final class ProgressDisplay {
    /** A run that is over by then shows nothing, and never asks whether there is a terminal. */
    private static final Duration QUIET = Duration.ofSeconds(1);

    private static final Duration FRAME = Duration.ofMillis(200);
    private static final String ERASE_LINE = "\033[K";
    private static final String ERASE_BELOW = "\033[J";

    private final PrintWriter err;
    private final Tty tty;
    private final Duration period;
    private final Tallies tallies = new Tallies();
    private final CountDownLatch ended = new CountDownLatch(1);
    private boolean drawn;

    /** Writes bars if {@code tty} has standard error, and otherwise a line every {@code period}. With zero, nothing. */
    public ProgressDisplay(PrintWriter err, Tty tty, Duration period) {
        this.err = err;
        this.tty = tty;
        this.period = period;
    }

    /** For the pipeline whose run is to be shown. */
    public LoadListener listener() {
        return tallies;
    }

    /** Shows the run on this thread for as long as it lasts, and leaves no bar behind. */
    public <T> T during(Supplier<T> run) {
        if (period.isZero()) {
            return run.get();
        }
        Thread display = new Thread(
                () -> {
                    try {
                        show();
                    } catch (InterruptedException e) {
                        Thread.currentThread().interrupt();
                    }
                },
                "dlt4j-progress");
        display.setDaemon(true);
        display.start();
        try {
            return run.get();
        } finally {
            end();
        }
    }

    private void show() throws InterruptedException {
        long started = System.nanoTime();
        for (Duration wait = QUIET, logged = Duration.ZERO;
                !ended.await(wait.toMillis(), TimeUnit.MILLISECONDS);
                wait = FRAME) {
            Duration elapsed = Duration.ofNanos(System.nanoTime() - started);
            OptionalInt width = tty.width(Tty.Stream.ERROR);
            if (width.isPresent()) {
                draw(new ProgressText(tallies.standing(), elapsed).bars(width.getAsInt()));
            } else if (elapsed.minus(logged).compareTo(period) >= 0) {
                logged = period.multipliedBy(elapsed.dividedBy(period));
                log(new ProgressText(tallies.standing(), elapsed).line());
            }
        }
    }

    /** The cursor is left above the bars, where a warning overwrites them and is not overwritten itself. */
    private synchronized void draw(List<String> lines) {
        if (ended.getCount() > 0) {
            drawn = true;
            err.print(ERASE_LINE + "\n" + String.join(ERASE_LINE + "\n", lines) + ERASE_BELOW + "\r\033[" + lines.size()
                    + "A");
            err.flush();
        }
    }

    private synchronized void log(String line) {
        if (ended.getCount() > 0) {
            err.println(line);
            err.flush();
        }
    }

    /** The thread is not waited for, as it may be loading JLine; it writes nothing more. */
    private synchronized void end() {
        ended.countDown();
        if (drawn) {
            err.print("\r" + ERASE_BELOW);
            err.flush();
        }
    }
}
