/** Writes Arrow batches as Parquet, a column at a time, with Apache Parquet's encoders and without Hadoop. */
@NullMarked
package io.dlt4j.parquet;

import org.jspecify.annotations.NullMarked;
