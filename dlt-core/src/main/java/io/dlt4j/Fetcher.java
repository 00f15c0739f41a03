package io.dlt4j;

import java.util.stream.Stream;

/**
 * Fetches what belongs to each record of another resource, for several of them at a time. One thread uses it, and the
 * pipeline closes it.
 *
 * @param <T> the other resource's records
 * @param <R> the records that are fetched
 */
public interface Fetcher<T, R> extends AutoCloseable {
    /** How many fetches may be started before the first of them is read. */
    int ahead();

    /** Starts a fetch without waiting for it. The pipeline reads the streams in this order, and closes them. */
    Stream<? extends R> start(T record);

    /** Gives up the fetches that were started and not read. */
    @Override
    void close();
}
