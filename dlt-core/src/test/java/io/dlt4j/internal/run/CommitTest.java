package io.dlt4j.internal.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.dlt4j.LoadInfo;
import io.dlt4j.Pipeline;
import io.dlt4j.Resource;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CommitTest {
    @Test
    void aCommittedLoadIsReportedHoweverClosingFails(@TempDir Path work) {
        Shelf shelf = new Shelf() {
            @Override
            public void close() {
                if (!rows.isEmpty()) {
                    throw new IllegalStateException("The driver could not free its connection");
                }
            }
        };

        LoadInfo info = Pipeline.builder("shop")
                .destination(shelf)
                .workFolder(work)
                .build()
                .run(Resource.of("ids", List.of(1)));

        assertThat(info.rowCounts()).containsEntry("ids", 1L);
    }
}
