package io.dlt4j.spark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;

/** Submits {@link OrdersOnSpark} to a cluster on loopback, and prints what it does. */
final class SubmittedSample {
    private SubmittedSample() {}

    public static void main(String[] arguments) throws Exception {
        try (LoopbackCluster cluster = new LoopbackCluster()) {
            System.out.print(run(cluster, Files.createDirectory(cluster.home().resolve("shared"))));
        }
    }

    /** Gives its output, or fails with it. */
    static String run(LoopbackCluster cluster, Path shared) throws IOException, InterruptedException {
        Path output = shared.resolve("output");
        String orders = Path.of("../samples/data/orders.jsonl").toRealPath().toString();
        Process submit = cluster.submit(OrdersOnSpark.class, output, orders, shared.toString());
        try {
            if (!submit.waitFor(5, TimeUnit.MINUTES) || submit.exitValue() != 0) {
                throw new IllegalStateException(Files.readString(output));
            }
            return Files.readString(output);
        } finally {
            submit.destroyForcibly();
        }
    }
}
