package io.dlt4j.samples;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FirstLoadTest {
    @Test
    void loadsEachOrderOnceAndSumsItsItems(@TempDir Path work) throws Exception {
        assertThat(SampleOutput.of(new FirstLoad(), work))
                .containsPattern("orders +20 rows")
                .contains("20 records of orders skipped by the cursor.")
                .endsWith("""
                        Sales[city=Dresden, revenue=367.0]
                        Sales[city=Lisbon, revenue=356.0]
                        Sales[city=Leeds, revenue=200.25]
                        Sales[city=Boston, revenue=123.0]
                        Sales[city=Kyoto, revenue=103.75]
                        """);
    }
}
