package io.dlt4j.internal.extract;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs tasks on a few threads of its own, which end with it. The first failure stops them all. */
final class Crew {
    private static final Logger LOG = LoggerFactory.getLogger(Crew.class);

    /** How long a stopped thread may stay in a call that ignores interrupts, such as a read of standard input. */
    private static final Duration GRACE = Duration.ofSeconds(3);

    private Crew() {}

    /** Gives the tasks out in order, and returns when all are done. Interrupting the caller stops them, and then {@code unblock} ends the calls that an interrupt does not. */
    static void run(
            List<Consumer<Worker>> tasks, int threads, Function<BooleanSupplier, Worker> newWorker, Runnable unblock)
            throws InterruptedException {
        Queue<Consumer<Worker>> waiting = new ConcurrentLinkedQueue<>(tasks);
        int size = Math.max(1, Math.min(threads, tasks.size()));
        List<Thread> started = new CopyOnWriteArrayList<>();
        ExecutorService pool = Executors.newFixedThreadPool(size, work -> {
            Thread thread = new Thread(work, "dlt4j-extract-" + started.size());
            thread.setDaemon(true);
            started.add(thread);
            return thread;
        });
        CompletionService<Boolean> finished = new ExecutorCompletionService<>(pool);
        boolean done = false;
        try {
            for (int thread = 0; thread < size; thread++) {
                Future<?> unused = finished.submit(
                        () -> {
                            try (Worker worker = newWorker.apply(pool::isShutdown)) {
                                for (Consumer<Worker> task = waiting.poll();
                                        task != null && !pool.isShutdown();
                                        task = waiting.poll()) {
                                    task.accept(worker);
                                }
                            }
                        },
                        true);
            }
            for (int thread = 0; thread < size; thread++) {
                finished.take().get();
            }
            done = true;
        } catch (ExecutionException e) {
            throw ExceptionUtils.asRuntimeException(requireNonNull(e.getCause()));
        } finally {
            pool.shutdownNow();
            if (!done) {
                unblock.run();
            }
            awaitEnd(started);
        }
    }

    private static void awaitEnd(List<Thread> threads) throws InterruptedException {
        long deadline = System.nanoTime() + GRACE.toNanos();
        for (Thread thread : threads) {
            TimeUnit.NANOSECONDS.timedJoin(thread, deadline - System.nanoTime());
            if (thread.isAlive()) {
                LOG.warn("{} is blocked in a source, and will end when that call returns", thread.getName());
            }
        }
    }
}
