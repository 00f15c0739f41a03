/**
 * Times dlt4j against baselines, as whole processes. To add a workload, implement {@code Workload} and name it in {@link
 * io.dlt4j.benchmarks.Benchmarks}.
 */
@NullMarked
package io.dlt4j.benchmarks;

import org.jspecify.annotations.NullMarked;
