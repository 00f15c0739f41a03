package io.dlt4j.spark;

import io.dlt4j.Loadable;
import io.dlt4j.Pipeline;
import io.dlt4j.Resource;
import io.dlt4j.files.FileSet;
import io.dlt4j.filesystem.Filesystem;
import java.nio.file.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * The sample: an application for spark-submit. Executors load nested orders into Parquet files, a second run finds
 * nothing new, and a result that Spark works out from those files is loaded beside them.
 *
 * <p>Its arguments are a glob of the orders' files, and a folder that all machines share.
 */
public final class OrdersOnSpark {
    private OrdersOnSpark() {}

    public static void main(String[] arguments) {
        String files = arguments[0];
        Path shared = Path.of(arguments[1]);
        SparkSession spark = SparkSession.builder().appName("orders").getOrCreate();
        try {
            SparkCluster cluster = SparkCluster.of(spark, shared.resolve("work"));
            Pipeline pipeline = Pipeline.builder("shop")
                    .destination(Filesystem.folder(shared.resolve("lake")))
                    .dataset("raw")
                    .build();

            Loadable orders =
                    cluster.spread(() -> FileSet.at(files).resource("orders").incremental("updatedAt"));
            System.out.println(pipeline.run(orders));
            System.out.println(pipeline.run(orders));

            Dataset<Row> sales = spark.read()
                    .parquet(shared.resolve("lake/raw/orders").toString())
                    .groupBy("status")
                    .count();
            System.out.println(pipeline.run(cluster.rows("statuses", sales, Resource::replace)));
        } finally {
            spark.stop();
        }
    }
}
