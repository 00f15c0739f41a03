package io.dlt4j.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dlt4j.Checkpoints;
import io.dlt4j.DltException;
import io.dlt4j.Incremental;
import io.dlt4j.LoadInfo;
import io.dlt4j.Partition;
import io.dlt4j.Pipeline;
import io.dlt4j.Resource;
import io.dlt4j.config.Secret;
import io.dlt4j.files.FileSet;
import io.dlt4j.transforms.InFlight;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.apache.commons.lang3.function.Failable;
import org.apache.spark.TaskContext;
import org.junit.jupiter.api.Test;

class FailuresOnSparkTest extends OnSpark {
    private static final String[] FOUR = {
        "{'id':1,'v':1}\n{'id':2,'v':2}",
        "{'id':3,'v':2.5}\n{'id':4,'v':'x'}",
        "{'id':5}\n{'id':6}",
        "{'id':7}\n{'id':8}"
    };

    @Test
    void anExecutorThatIsKilledInTheMiddleOfAPartitionCostsNoRowAndAddsNone() throws IOException {
        String files = files("jsonl", FOUR);
        File killed = folder.resolve("killed").toFile();
        spread = pipeline(spread.destination()).batchSize(1).build();

        runBoth(() -> onRecord(files, 4, () -> {
            if (Failable.call(killed::createNewFile)) {
                Runtime.getRuntime().halt(137);
            }
        }));

        assertThat(killed).exists();
        assertThat(rows(spread).get("orders")).hasSize(8);
    }

    @Test
    void aSpeculativeAttemptAddsNoRows() throws IOException {
        String files = files("jsonl", FOUR);
        File slow = folder.resolve("slow").toFile();
        File overtaken = folder.resolve("overtaken").toFile();

        // The first attempt goes on once a second one has come as far, so that both store their batches.
        runBoth(() -> onRecord(files, 8, () -> {
            if (Failable.call(slow::createNewFile)) {
                await(overtaken::exists);
            } else {
                Failable.call(overtaken::createNewFile);
            }
        }));

        assertThat(overtaken).exists();
        assertThat(rows(spread).get("orders")).hasSize(8);
    }

    @Test
    void aFailureNamesItsCauseToTheCallerAndNoSecretToSpark() throws IOException {
        String files = files("jsonl", FOUR);
        Secret token = Secret.of("CANARY" + 456);

        assertThatThrownBy(() -> spread.run(cluster.spread(() -> onRecord(files, 3, () -> {
                    throw new IllegalStateException("Refused " + token.reveal());
                }))))
                .hasMessageContainingAll("line 1 of", "part-1.jsonl", "Refused", "Nothing was loaded.");

        for (Path logs : List.of(
                Path.of("target/spark.log"),
                loopback.home().resolve("work"),
                loopback.home().resolve("events"))) {
            String text = logs(logs);
            assertThat(text.contains("A dlt4j task failed (SOURCE_FAILED)"))
                    .as("%s has the failure", logs)
                    .isTrue();
            assertThat(text.contains("CANARY")).as("%s has a secret", logs).isFalse();
        }
    }

    @Test
    void anInterruptCancelsTheJobAndLeavesNothing() throws Exception {
        String files = files("jsonl", FOUR);
        File started = folder.resolve("started").toFile();
        FutureTask<LoadInfo> run = new FutureTask<>(() -> spread.run(cluster.spread(() -> onRecord(files, 1, () -> {
            Failable.call(started::createNewFile);
            await(() -> Thread.currentThread().isInterrupted());
        }))));
        Thread thread = new Thread(run);
        thread.start();
        await(() -> started.exists() || run.isDone());

        thread.interrupt();

        assertThatThrownBy(run::get).hasMessageContaining("The run was cancelled. Nothing was loaded.");
        await(() -> spark.sparkContext().statusTracker().getActiveJobIds().length == 0);
        await(() -> folder.resolve("shared").toFile().list().length == 0);
        assertThat(folder.resolve("spread")).doesNotExist();
    }

    @Test
    void aWorkFolderThatExecutorsCannotSeeIsRefusedBeforeAnythingIsRead() throws IOException {
        String files = files("jsonl", FOUR);
        // Each process has another folder at this path, as each machine has its own disk.
        SparkCluster unshared = SparkCluster.of(spark, Path.of("/proc/self/cwd/target/unshared"));

        List<String> jobs = jobsOf(() -> assertThatThrownBy(
                        () -> spread.run(unshared.spread(() -> FileSet.at(files).resource("orders"))))
                .hasMessageContainingAll("does not see what the driver wrote", "every machine has mounted"));

        assertThat(jobs).containsExactly("check the work folder");
    }

    @Test
    void whatCannotBeShippedOrSplitOrBeRightIsRefusedWithoutAJob() throws IOException {
        String files = files("jsonl", FOUR);
        Resource<?> built = FileSet.at(files).resource("orders");
        Pipeline checkpointed = pipeline(spread.destination())
                .checkpoints(Checkpoints.everyRows(1))
                .build();

        List<String> jobs = jobsOf(() -> {
            assertThatThrownBy(() -> cluster.spread(() -> built))
                    .hasMessageContainingAll("Cannot ship an instance of io.dlt4j.Resource", "Build it inside");
            assertRefused(() -> Resource.of("list", List.of(Map.of("id", 1))), "one stream", "for the driver to read");
            assertRefused(() -> FileSet.at(files).resource("orders").limit(1), "Leave out the limit");
            assertRefused(
                    () -> FileSet.at(files).resource("orders").transform(InFlight.of(table -> table.orderBy("id"))),
                    "needs all the records");
            assertThatThrownBy(() -> checkpointed.run(
                            cluster.spread(() -> FileSet.at(files).resource("orders"))))
                    .hasMessageContaining("Leave out the checkpoints");
            assertThatThrownBy(() -> SparkCluster.of(spark, Path.of("hdfs://host/work")))
                    .hasMessageContaining("s3://");
        });

        assertThat(jobs).isEmpty();
    }

    @Test
    void whatOnlyExecutorsCanFindOutIsRefusedToo() throws IOException {
        String files = files("jsonl", FOUR);

        assertRefused(() -> FileSet.standardInput().resource("piped"), "only this process can open it");
        assertRefused(
                () -> FileSet.at(files).resource("orders").transform(InFlight.batches(batch -> batch)),
                "batches without a schema");
        assertRefused(
                () -> Resource.partitioned(
                        "clock", context -> List.of(Partition.records("until " + System.nanoTime(), Stream::empty))),
                "an executor lists other partitions for clock");
        assertRefused(
                () -> FileSet.at(files)
                        .resource("orders")
                        .incremental(Incremental.on("id").withEndValue(System.nanoTime())),
                "another cursor than the driver");
    }

    private void assertRefused(SparkCluster.Recipe recipe, String... words) {
        assertThatThrownBy(() -> spread.run(cluster.spread(recipe)))
                .isInstanceOf(DltException.class)
                .hasMessageContainingAll(words);
    }

    /** The files' records. An executor that comes to the one with this id runs the action. */
    private static Resource<?> onRecord(String files, int id, Runnable action) {
        return FileSet.at(files).json("orders").incremental("id").filter(record -> {
            if (TaskContext.get() != null && record.get("id").asInt() == id) {
                action.run();
            }
            return true;
        });
    }

    private static void await(BooleanSupplier condition) {
        long deadline = System.nanoTime() + TimeUnit.MINUTES.toNanos(3);
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - deadline > 0) {
                throw new IllegalStateException("It never happened.");
            }
            LockSupport.parkNanos(20_000_000);
        }
    }
}
