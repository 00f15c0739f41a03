package io.dlt4j.samples;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SqlTasksTest {
    @Test
    void printsEachTasksValues(@TempDir Path work) throws Exception {
        Stream<String> rows = SampleOutput.of(new SqlTasks(), work)
                .lines()
                .map(line -> line.replaceAll("[^\\w.]+", " ").strip())
                .filter(line -> !line.matches("|\\d rows?"));

        assertThat(rows.collect(joining("; ")))
                .isEqualTo(
                        "total; 6; hour trips; 7 3; 8 6; 9 3; i; 2; 4; item value count; chainsaw 500.00 10; iphone 300.00 2;"
                                + " one two three; duck duck goose");
    }
}
