package io.dlt4j.transforms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.fail;

import io.dlt4j.Checkpoints;
import io.dlt4j.Incremental;
import io.dlt4j.Partition;
import io.dlt4j.Pipeline;
import io.dlt4j.Resource;
import java.io.IOException;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CheckpointsTest extends Flight {
    private final Resource<?> users = json(
                    "{`id`:1,`email`:`a`}", "{`id`:2,`email`:`b`}", "{`id`:3,`email`:`c`}", "{`id`:4,`email`:`d`}")
            .incremental(Incremental.on("id").withOrdered());

    @Test
    void transformsOfSingleRecordsGoOnAcrossCheckpoints() {
        checkpointed()
                .run(users.transform(InFlight.of(t -> t.drop("email"))).transform(InFlight.batches(batch -> batch)));

        assertThat(rows("SELECT id FROM users")).containsExactly("1", "2", "3", "4");
        assertThat(columns("users")).containsExactly("id BIGINT");
        assertThat(checkpointed().status().loads()).hasSizeGreaterThan(1);
    }

    @Test
    void aCheckpointWaitsForASparseColumnAndALaterRunRemembersIt() {
        Set<Integer> broken = new HashSet<>(Set.of(5));
        Resource<?> sparse = Resource.partitioned(
                        "users",
                        context -> IntStream.range(0, 7)
                                .mapToObj(id -> Partition.records("part", () -> {
                                            if (broken.remove(id)) {
                                                throw new IOException("The source is down");
                                            }
                                            return Stream.of(
                                                    id == 2 ? Map.of("id", id, "email", "c") : Map.of("id", id));
                                        })
                                        .withKey("part " + id))
                                .toList())
                .transform(InFlight.batches(batch -> batch))
                .transform(InFlight.of(t -> t.drop("email")));
        Pipeline pipeline =
                builder().checkpoints(Checkpoints.everyPartitions(2)).build();

        assertThatThrownBy(() -> pipeline.run(sparse)).hasMessageContaining("had committed 1 checkpoint,");
        assertThat(rows("SELECT id FROM users")).containsExactly("0", "1", "2", "3");
        pipeline.run(sparse);

        assertThat(rows("SELECT id FROM users")).containsExactly("0", "1", "2", "3", "4", "5", "6");
        assertThat(columns("users")).containsExactly("id BIGINT");
    }

    @Test
    void oneThatNeedsAllRecordsOrNamesNoColumnCommitsNothing() {
        Resource<?> unread = users.filter(user -> fail("It was read"));
        assertThatThrownBy(
                        () -> checkpointed().run(unread.transform(InFlight.sql("SELECT count(*) AS n FROM records"))))
                .hasMessageContainingAll("needs all the records at once", "Nothing was loaded");
        assertThatThrownBy(() -> checkpointed().run(users.transform(InFlight.of(t -> t.drop("emial")))))
                .hasMessageContainingAll("emial", "Nothing was loaded");
    }

    private Pipeline checkpointed() {
        return builder().checkpoints(Checkpoints.everyRows(2)).build();
    }
}
