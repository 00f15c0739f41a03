package io.dlt4j.benchmarks;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;

/** One job, done by dlt4j and by a baseline. Each run gets an empty folder, and only what it measures counts. */
interface Workload extends AutoCloseable {
    /** Makes the input and starts what the runs need. */
    interface Factory {
        Workload prepare(Bench bench) throws Exception;
    }

    /**
     * A finished run.
     *
     * @param rows reads what it stored, as {@link Rows} sums it up
     */
    record Run(Measurement measurement, Callable<List<Rows>> rows) {}

    Run ours(Path folder) throws Exception;

    Run baseline(Path folder) throws Exception;

    /** How many times as long as the baseline dlt4j may take. */
    double target();

    @Override
    default void close() throws IOException {}
}
