package io.dlt4j.spark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;

class SampleAndDocsTest extends OnSpark {
    private static final String PREFACE = "import java.nio.file.*; import java.util.*; import java.util.stream.*;"
            + "import io.dlt4j.*; import io.dlt4j.config.*; import io.dlt4j.files.*; import io.dlt4j.filesystem.*;"
            + "import io.dlt4j.spark.*; import io.dlt4j.sql.*; import io.dlt4j.storage.*; import org.apache.spark.sql.*;"
            + "class Blocks { void all() {";

    @Test
    void theSampleRunsUnderSparkSubmit() throws Exception {
        assertThat(SubmittedSample.run(loopback, folder))
                .contains("orders__items", "20 records of orders skipped by the cursor", "statuses");
    }

    @Test
    void theExamplesOfTheManualCompile() throws IOException {
        List<String> blocks = Pattern.compile("(?s)```java[^\n]*\n(.*?)```")
                .matcher(Files.readString(Path.of("../docs/spark.md")))
                .results()
                .map(block -> block.group(1))
                .toList();
        Path source = Files.writeString(folder.resolve("Blocks.java"), PREFACE + String.join("", blocks) + "}}");
        ByteArrayOutputStream errors = new ByteArrayOutputStream();

        int status = ToolProvider.getSystemJavaCompiler()
                .run(
                        null,
                        errors,
                        errors,
                        "-proc:none",
                        "-cp",
                        System.getProperty("java.class.path"),
                        source.toString());

        assertThat(blocks).isNotEmpty();
        assertThat(status).as(errors.toString(UTF_8)).isZero();
    }
}
