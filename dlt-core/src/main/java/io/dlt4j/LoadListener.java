package io.dlt4j;

/**
 * Follows a pipeline's runs, for a progress display or for metrics. Override what you need.
 *
 * <p>The calls of one run never overlap, and each sees what the one before it did, but they come from any of the run's
 * threads or the destination's, which wait meanwhile: return quickly. Runs that overlap call it independently. An
 * exception from a listener is logged and changes nothing about the load.
 */
public interface LoadListener {
    /** The steps of a run. A commit that is tried again goes through the last two again. */
    enum Phase {
        /** The resources are read into the load package. */
        EXTRACT,
        /** The run waits for the dataset's lock, and then decides names and types. */
        NORMALIZE,
        /** The rows go to the destination, which commits them. */
        LOAD
    }

    default void phaseStarted(Phase phase) {}

    /**
     * Called after each batch and, while records come slowly, up to ten times a second for each thread.
     *
     * @param records all that have reached the resource's cursor in this run, whether or not they passed it
     */
    default void recordsRead(String resource, long records) {}

    /**
     * Called for every table with 0 when {@link Phase#LOAD} starts, and then for each batch that the destination takes.
     * None of the rows is visible before the commit.
     *
     * @param rows all that the table has been sent for this commit
     * @param total what it will have been sent in the end
     */
    default void rowsLoaded(String table, long rows, long total) {}

    /**
     * Called when a {@link Checkpoints checkpoint} has been committed, after which the phases start again.
     *
     * @param soFar what the run has made visible; rows that are staged count only at the end
     */
    default void checkpointCommitted(LoadInfo soFar) {}

    /** The last call of a run that has committed, from the thread that started it. */
    default void finished(LoadInfo info) {}

    /** The last call of a run that has not, from the thread that started it and that is about to throw this. */
    default void failed(Throwable failure) {}
}
