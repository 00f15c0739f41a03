package io.dlt4j.spark;

import io.dlt4j.DltException;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.util.ArrowUtils;

/** A Spark dataset as Arrow messages, by the conversion that Spark uses for pandas. */
final class SparkRows {
    private final org.apache.spark.sql.classic.Dataset<Row> rows;

    /** Spark keeps a dataset's final plan, so each call of {@link #batches} has the same partitions. */
    SparkRows(Dataset<Row> rows) {
        if (rows.isStreaming()) {
            throw new DltException(
                    DltException.Kind.INVALID_CONFIGURATION,
                    "A streaming dataset has no end, and so cannot be one load.",
                    "Run the pipeline in foreachBatch.");
        }
        this.rows = (org.apache.spark.sql.classic.Dataset<Row>) rows;
    }

    byte[] schema() {
        boolean largeTypes = rows.sparkSession().sessionState().conf().arrowUseLargeVarTypes();
        return ArrowUtils.toArrowSchema(rows.schema(), "UTC", largeTypes).serializeAsMessage();
    }

    int partitions() {
        return batches().getNumPartitions();
    }

    /** At least one partition, so that a dataset without rows still declares its columns. */
    JavaRDD<byte[]> batches() {
        JavaRDD<byte[]> batches = rows.toArrowBatchRdd().toJavaRDD();
        return batches.getNumPartitions() > 0 ? batches : Tasks.withoutInput(batches.context(), 1);
    }
}
