package io.dlt4j.internal.cluster;

import java.util.List;
import java.util.SortedMap;

/** Resources that a cluster's executors can build for themselves. */
public interface Remote {
    Cluster cluster();

    /** Refuses the load unless executors can build the resources and use the shared storage. */
    void check(Depot depot);

    /** How many of a resource's partitions one task reads, if it has so many. */
    int partitionsPerTask(int partitions);

    /** As {@link Depot#run}, at sites that have the resources. An item's key is the number of its task. */
    <I, R> List<R> run(Depot depot, String description, Errand<I, R> errand, SortedMap<Integer, I> items);
}
