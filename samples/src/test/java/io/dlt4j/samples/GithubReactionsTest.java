package io.dlt4j.samples;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GithubReactionsTest {
    @Test
    void printsTheSumsInDescendingOrder(@TempDir Path work) throws Exception {
        assertThat(SampleOutput.of(new GithubReactions(), work)).isEqualTo("""
                reaction           total
                -----------------  -----
                reactions__+1         57
                reactions__rocket     17
                reactions__hooray     14
                reactions__laugh       8
                reactions__-1          6
                (5 rows)
                """);
    }
}
