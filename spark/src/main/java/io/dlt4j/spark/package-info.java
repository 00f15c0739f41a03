/**
 * Reads a pipeline's resources on Apache Spark. Executors write one load package to shared storage, and the driver
 * commits it. Start at {@link io.dlt4j.spark.SparkCluster}.
 */
@NullMarked
package io.dlt4j.spark;

import org.jspecify.annotations.NullMarked;
