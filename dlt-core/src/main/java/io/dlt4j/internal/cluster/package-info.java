/**
 * What a run asks of a cluster: to carry out errands on other machines, and to keep a part of the load package where
 * all of them see it. Errands and their results are values; how they travel, and when they are retried, is the cluster's.
 */
@NullMarked
package io.dlt4j.internal.cluster;

import org.jspecify.annotations.NullMarked;
