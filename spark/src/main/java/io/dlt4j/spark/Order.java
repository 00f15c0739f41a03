package io.dlt4j.spark;

import io.dlt4j.internal.cluster.Errand;
import java.util.Optional;

/** What all tasks of one Spark job are told. */
record Order<I, R>(SharedFolder folder, String loadId, Optional<Cargo> cargo, Errand<I, R> errand) {}
