/**
 * Loads that commit on their way: when a checkpoint is due, what it stores, and how rows that must be published together
 * wait in the destination. They wait as the bytes of their load packages, so that the end is an ordinary commit.
 */
@NullMarked
package io.dlt4j.internal.checkpoint;

import org.jspecify.annotations.NullMarked;
