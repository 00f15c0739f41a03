package io.dlt4j.transforms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dlt4j.Checkpoints;
import io.dlt4j.Incremental;
import io.dlt4j.Pipeline;
import io.dlt4j.Resource;
import org.junit.jupiter.api.Test;

class CheckpointsTest extends Flight {
    private final Resource<?> users = json(
                    "{`id`:1,`email`:`a`}", "{`id`:2,`email`:`b`}", "{`id`:3,`email`:`c`}", "{`id`:4,`email`:`d`}")
            .incremental(Incremental.on("id").withOrdered());

    @Test
    void transformsOfSingleRecordsEndAtEachCheckpoint() {
        checkpointed()
                .run(users.transform(InFlight.of(t -> t.drop("email"))).transform(InFlight.batches(batch -> batch)));

        assertThat(rows("SELECT id FROM users")).containsExactly("1", "2", "3", "4");
        assertThat(columns("users")).containsExactly("id BIGINT");
        assertThat(checkpointed().status().loads()).hasSizeGreaterThan(1);
    }

    @Test
    void oneThatNeedsAllRecordsOrNamesNoColumnCommitsNothing() {
        assertThatThrownBy(() -> checkpointed().run(users.transform(InFlight.sql("SELECT count(*) AS n FROM records"))))
                .hasMessageContainingAll("needs all the records at once", "Nothing was loaded");
        assertThatThrownBy(() -> checkpointed().run(users.transform(InFlight.of(t -> t.drop("emial")))))
                .hasMessageContainingAll("emial", "Nothing was loaded");
    }

    private Pipeline checkpointed() {
        return builder().checkpoints(Checkpoints.everyRows(2)).build();
    }
}
