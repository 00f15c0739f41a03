package io.dlt4j.samples;

import static org.assertj.core.api.Assertions.assertThat;

import io.dlt4j.dataset.Dataset;
import io.dlt4j.duckdb.DuckDb;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UsersCleanTest {
    @Test
    void allThreeWaysStoreWhatSqlWould(@TempDir Path work) throws Exception {
        assertThat(SampleOutput.of(new UsersClean(), work))
                .contains(
                        "Copied 2500 users",
                        "by_expression: 2100 adults",
                        "by_batches: 2100 adults",
                        "by_frames: 2100 adults");

        try (Dataset dataset = Dataset.of(DuckDb.file(work.resolve("users.duckdb")), "raw")) {
            for (String table : List.of("by_expression", "by_batches", "by_frames")) {
                assertThat(stored(dataset, table))
                        .isEqualTo(dataset.query(
                                        "SELECT id, age, country, sha256(email) AS email_hash FROM users WHERE age >= 18 ORDER BY id")
                                .toText());
            }
            assertThat(stored(dataset, "users_copy"))
                    .isEqualTo(dataset.query("SELECT id, age, country FROM users ORDER BY id")
                            .toText());
        }
    }

    private static String stored(Dataset dataset, String table) {
        return dataset.query("SELECT * EXCLUDE (_dlt_id, _dlt_load_id) FROM " + table + " ORDER BY id")
                .toText();
    }
}
