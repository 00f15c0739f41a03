package io.dlt4j.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;

/** A real process is killed in the middle of a run, with no chance to clean up. */
abstract class CrashTests extends Topic {
    private static final int KILLS = Integer.getInteger("dlt4j.kills", BRIEF ? 2 : 10);
    private static final int KILLS_A_DATASET = 5;

    CrashTests(DestinationContract contract) {
        super(contract);
    }

    @Test
    void aKilledRunLeavesTheOldDatasetOrTheNewAndTheRerunLoadsEachRowOnce() throws Exception {
        Map<String, Long> nanos = timeThePhases();
        Random random = new Random(SEED);
        Map<String, Integer> outcomes = new TreeMap<>();
        for (int kill = 0; kill < KILLS; kill++) {
            if (kill % KILLS_A_DATASET == 0) {
                dataset = new TestDataset(engine, folder);
            }
            Generation old = new Generation(kill % KILLS_A_DATASET);
            Generation next = new Generation(old.number() + 1);
            String phase = kill % 4 == 3 ? Generation.EXTRACTING : Generation.COMMITTING;
            try (Child child = new Child(next)) {
                child.await(phase);
                TimeUnit.NANOSECONDS.sleep((long) (random.nextDouble(1.25) * requireNonNull(nanos.get(phase))));
            }
            // The server may still be finishing a commit that it had received.
            engine.destination().begin(dataset.name()).close();

            List<String> found = Generation.summary(dataset);
            assertThat((Object) found)
                    .as("seed %d, after kill %d", SEED, kill)
                    .isIn(List.of(old.expected(), next.expected()));
            outcomes.merge(found.equals(old.expected()) ? "old, killed while " + phase : "new", 1, Integer::sum);

            switch (kill % 3) {
                case 0 -> FileUtils.deleteDirectory(dataset.workFolder().toFile());
                case 1 -> dataset.pipeline().resume();
                default -> {}
            }
            dataset.pipeline().run(next.resources());
            assertThat(Generation.summary(dataset))
                    .as("seed %d, after rerun %d", SEED, kill)
                    .isEqualTo(next.expected());
        }
        System.out.println(engine.name() + " after " + KILLS + " kills: " + outcomes);
    }

    /** How long each phase lasts here, so that the kills spread over it on a fast machine and a slow one. */
    private Map<String, Long> timeThePhases() throws IOException {
        dataset.pipeline().run(new Generation(1).resources());
        try (Child child = new Child(new Generation(2))) {
            long extracting = child.await(Generation.EXTRACTING);
            long committing = child.await(Generation.COMMITTING);
            return Map.of(
                    Generation.EXTRACTING,
                    committing - extracting,
                    Generation.COMMITTING,
                    child.await(Generation.DONE) - committing);
        }
    }

    /** A JVM that loads a generation. Closing it sends SIGKILL. */
    private final class Child implements AutoCloseable {
        private final Path temporary = Files.createTempDirectory(folder, "child");
        private final Process process;

        Child(Generation generation) throws IOException {
            process = ChildJvm.of(
                            Generation.class,
                            temporary,
                            engine.url(),
                            dataset.name(),
                            dataset.workFolder().toString(),
                            Integer.toString(generation.number()))
                    .start();
        }

        /** Waits for a line of output, and returns when it came. */
        long await(String expected) throws IOException {
            StringBuilder output = new StringBuilder();
            BufferedReader lines = process.inputReader(UTF_8);
            for (String line = lines.readLine(); !expected.equals(line); line = lines.readLine()) {
                assertThat(line)
                        .as("The process ended before %s:%n%s", expected, output)
                        .isNotNull();
                output.append(line).append('\n');
            }
            return System.nanoTime();
        }

        @Override
        public void close() throws IOException {
            process.destroyForcibly().onExit().join();
            FileUtils.deleteDirectory(temporary.toFile());
        }
    }
}
