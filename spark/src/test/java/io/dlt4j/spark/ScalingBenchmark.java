package io.dlt4j.spark;

import static org.assertj.core.api.Assertions.assertThat;

import io.dlt4j.LoadInfo;
import io.dlt4j.Loadable;
import io.dlt4j.Pipeline;
import io.dlt4j.destination.Destination;
import io.dlt4j.duckdb.DuckDb;
import io.dlt4j.files.FileSet;
import io.dlt4j.filesystem.Filesystem;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.function.Failable;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerJobEnd;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.apache.spark.sql.SparkSession;

/**
 * Times a load of nested orders with one executor, with two, and without Spark. The driver's time is that in which no
 * Spark job runs. Each figure is of the faster of two runs, after one that warms the JVMs.
 */
final class ScalingBenchmark {
    private static final int FILES = 16;
    private static final int ROUNDS = 2;

    private final Path folder;
    private final int orders;
    private final AtomicLong millisInJobs = new AtomicLong();

    private record Timing(double seconds, double driverSeconds) {}

    private enum Target {
        PARQUET,
        DUCKDB;

        Destination in(Path folder) {
            return this == PARQUET ? Filesystem.folder(folder) : DuckDb.file(folder.resolve("shop.duckdb"));
        }
    }

    private ScalingBenchmark(Path folder, int orders) {
        this.folder = folder;
        this.orders = orders;
    }

    public static void main(String[] arguments) throws Exception {
        try (LoopbackCluster cluster = new LoopbackCluster()) {
            ScalingBenchmark benchmark = new ScalingBenchmark(
                    cluster.home(), arguments.length > 0 ? Integer.parseInt(arguments[0]) : 1_000_000);
            String files = benchmark.writeOrders();
            SparkCluster.Recipe recipe = () -> FileSet.at(files).resource("orders");
            System.out.println("| destination | executors | seconds | of them the driver's | its share |");
            System.out.println("| --- | --- | --- | --- | --- |");
            benchmark.onSpark(cluster, 1, recipe);
            benchmark.onSpark(cluster, 2, recipe);
            benchmark.measure("none", recipe.build(), () -> {});
        }
    }

    private void onSpark(LoopbackCluster cluster, int executors, SparkCluster.Recipe recipe) throws Exception {
        SparkSession spark = cluster.session(
                executors,
                Map.of("spark.executor.memory", "1g", "spark.executor.extraJavaOptions", "-XX:+UseSerialGC"));
        try {
            spark.sparkContext().addSparkListener(new SparkListener() {
                @Override
                public void onJobStart(SparkListenerJobStart job) {
                    millisInJobs.addAndGet(-job.time());
                }

                @Override
                public void onJobEnd(SparkListenerJobEnd job) {
                    millisInJobs.addAndGet(job.time());
                }
            });
            measure(
                    String.valueOf(executors),
                    SparkCluster.of(spark, folder.resolve("shared")).spread(recipe),
                    () -> Failable.run(() -> spark.sparkContext().listenerBus().waitUntilEmpty()));
        } finally {
            spark.stop();
        }
    }

    private void measure(String executors, Loadable resource, Runnable awaitEvents) throws IOException {
        time(Target.PARQUET, resource, awaitEvents);
        for (Target target : Target.values()) {
            List<Timing> timings = new ArrayList<>();
            for (int round = 0; round < ROUNDS; round++) {
                timings.add(time(target, resource, awaitEvents));
            }
            Timing best = Collections.min(timings, Comparator.comparingDouble(Timing::seconds));
            System.out.printf(
                    Locale.ROOT,
                    "| %s | %s | %.1f | %.2f | %.0f%% |%n",
                    target == Target.PARQUET ? "Parquet files" : "DuckDB",
                    executors,
                    best.seconds(),
                    best.driverSeconds(),
                    100 * best.driverSeconds() / best.seconds());
        }
    }

    private Timing time(Target target, Loadable resource, Runnable awaitEvents) throws IOException {
        Path output = Files.createDirectory(folder.resolve("output"));
        Pipeline pipeline = Pipeline.builder("shop")
                .destination(target.in(output))
                .workFolder(folder.resolve("own"))
                .build();
        millisInJobs.set(0);
        long start = System.nanoTime();
        LoadInfo info = pipeline.run(resource);
        double seconds = (System.nanoTime() - start) / 1e9;
        awaitEvents.run();
        assertThat(info.rowCounts()).containsEntry("orders", (long) orders).containsEntry("orders__items", 3L * orders);
        FileUtils.deleteDirectory(output.toFile());
        return new Timing(seconds, seconds - millisInJobs.get() / 1e3);
    }

    /** Gives the glob of their files. */
    private String writeOrders() throws IOException {
        Path input = Files.createDirectory(folder.resolve("orders"));
        Random random = new Random(1);
        for (int file = 0; file < FILES; file++) {
            try (Writer out = Files.newBufferedWriter(input.resolve(file + ".jsonl"))) {
                for (int id = file; id < orders; id += FILES) {
                    out.write(order(id, random));
                }
            }
        }
        System.out.printf(
                Locale.ROOT,
                "%,d orders, %,d MB of JSON Lines%n%n",
                orders,
                FileUtils.sizeOfDirectory(input.toFile()) >> 20);
        return input.resolve("*.jsonl").toString();
    }

    private static String order(int id, Random random) {
        int customer = random.nextInt(50_000);
        String items = Stream.generate(() -> "{'sku':'SKU-" + random.nextInt(5_000) + "','quantity':"
                        + random.nextInt(1, 9) + ",'price':" + random.nextInt(1, 200) + ".25}")
                .limit(3)
                .collect(Collectors.joining(","));
        return ("{'id':" + id + ",'createdAt':'" + Instant.ofEpochSecond(1_700_000_000L + id) + "','customer':{'id':"
                        + customer + ",'name':'Customer " + customer + "'},'items':[" + items + "]}\n")
                .replace('\'', '"');
    }
}
