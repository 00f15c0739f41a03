package io.dlt4j.internal.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.dlt4j.Partition;
import io.dlt4j.Pipeline;
import io.dlt4j.Resource;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SmallPartitionsTest {
    @Test
    void theyReachTheDestinationAsOneBatchInOrder(@TempDir Path work) {
        List<Object> values = List.of("text", 5L, true, 1.5);
        List<Partition<Map<String, Object>>> files = IntStream.range(0, 300)
                .mapToObj(file -> Partition.<Map<String, Object>>records(
                        "file " + file, () -> Stream.of(Map.of("k" + file / 3, values.get(file / 3 % 4)))))
                .toList();
        Shelf shelf = new Shelf();

        Pipeline.builder("shop")
                .destination(shelf)
                .workFolder(work)
                .build()
                .run(Resource.partitioned("files", context -> files));

        assertThat(shelf.batchSizes).containsExactly(300);
        assertThat(shelf.rows)
                .isEqualTo(IntStream.range(0, 300)
                        .mapToObj(file -> "files k" + file / 3 + "=" + values.get(file / 3 % 4))
                        .toList());
    }
}
