package io.dlt4j.samples;

import static org.assertj.core.api.Assertions.assertThat;

import io.dlt4j.dataset.Dataset;
import io.dlt4j.duckdb.DuckDb;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SqlStagesTest {
    @Test
    void joinsOnAccentedTextAndIsCachedTheSecondTime(@TempDir Path work) throws Exception {
        assertThat(SampleOutput.of(new SqlStages(), work))
                .startsWith("""
                        Stage helper was built, as it is new: words.
                        Stage raw was built, as it is new: readings.
                        Stage prep was built, as it is new: explained, totals.
                        Stage helper is cached: words.
                        Stage raw is cached: readings.
                        Stage prep is cached: explained, totals.
                        """)
                .containsPattern("äöüßéç\\W+accented\\W+30\\b");

        try (Dataset raw = Dataset.of(DuckDb.file(work.resolve("stages.duckdb")), "raw")) {
            assertThat(raw.query(
                                    "SELECT index_name FROM duckdb_indexes() UNION ALL"
                                            + " SELECT constraint_text FROM duckdb_constraints() WHERE constraint_type = 'PRIMARY KEY'")
                            .fetch(String.class))
                    .map(text -> text.replace("\"", ""))
                    .containsExactlyInAnyOrder("readings_by_day", "readings_by_word", "PRIMARY KEY(station, day)");
        }
    }
}
