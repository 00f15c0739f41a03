package io.dlt4j.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Runs a copy of {@code ./dlt4j} with scripts for Maven and Java that note how they were called. */
class LauncherTest extends CommandTest {
    @BeforeEach
    void copyTheLauncher() throws IOException {
        for (String name : List.of("dlt4j", "scripts/launch", "cli/src/main/distribution/bin/dlt4j")) {
            script("my checkout/" + name, Files.readString(Path.of("..", name)));
        }
        write("my checkout/cli/src/main/Source.java", "");
        write("input", "input\n");
        script("bin/mvn", """
                #!/bin/sh
                echo build >> ../builds
                echo Maven talks
                cat > /dev/null
                [ ! -e ../broken ] || exit 1
                mkdir -p cli/target && touch cli/target/dlt4j-cli.jar core.jar && echo "$PWD/core.jar" > cli/target/classpath
                """);
        script("jdk/bin/java", "#!/bin/sh\necho \"pid $$\"; pwd -P; printf '%s\\n' \"$@\"; cat; exit 7\n");
        Files.createSymbolicLink(folder.resolve("bin/dlt4j"), folder.resolve("my checkout/dlt4j"));
    }

    @Test
    void becomesJavaInTheCallersFolderWithItsArgumentsInputAndOptions() throws Exception {
        Process process = start("-Xmx1g -XX:+UseG1GC");
        Result result = finish(process);

        assertThat(result.status()).isEqualTo(7);
        assertThat(result.err()).isEqualTo("Building dlt4j...\n");
        assertThat(result.out().lines())
                .startsWith("pid " + process.pid(), folder.toRealPath().toString())
                .contains("-Xmx1g", "-XX:+UseG1GC", "-Ddlt4j.command=dlt4j")
                .doesNotContain("-XX:+UseSerialGC")
                .endsWith(Main.class.getName(), "query", "select *", "input");
    }

    @Test
    void buildsOnceForTwoAtOnceAndAgainOnlyAfterAChange() throws Exception {
        for (Process process : List.of(start(""), start(""))) {
            assertThat(finish(process).status()).isEqualTo(7);
        }
        assertThat(finish(start("")).err()).isEmpty();
        assertThat(folder.resolve("builds")).hasContent("build");

        Path started = folder.resolve("my checkout/target/launch/cli/current/started");
        Files.setLastModifiedTime(
                started, FileTime.fromMillis(Files.getLastModifiedTime(started).toMillis() - 60_000));
        finish(start(""));
        assertThat(folder.resolve("builds")).hasContent("build\nbuild");
    }

    @Test
    void aFailedBuildShowsMavensOutputAndRunsNothing() throws Exception {
        write("broken", "");
        assertThat(finish(start("")))
                .isEqualTo(new Result(2, "", "Building dlt4j...\nMaven talks\ndlt4j: The build failed.\n"));
    }

    @Test
    void aJavaThatIsTooOldIsToldFromOtherFailures() throws Exception {
        script("jdk/bin/java", "#!/bin/sh\necho \"Unrecognized option: $1\" >&2; exit 1\n");
        Result result = finish(start(""));
        assertThat(result.status()).isEqualTo(2);
        assertThat(result.err()).contains("Java 17 or later is needed", "jdk/bin/java is older");
    }

    private void script(String name, String text) throws IOException {
        assertThat(write(name, text).toFile().setExecutable(true)).isTrue();
    }

    private Process start(String javaOptions) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(folder.resolve("bin/dlt4j").toString(), "query", "select *")
                .directory(folder.toFile())
                .redirectInput(folder.resolve("input").toFile());
        builder.environment().put("PATH", folder.resolve("bin") + ":" + System.getenv("PATH"));
        builder.environment().put("JAVA_HOME", folder.resolve("jdk").toString());
        builder.environment().put("JAVA_OPTS", javaOptions);
        return builder.start();
    }

    private static Result finish(Process process) throws IOException, InterruptedException {
        String out = new String(process.getInputStream().readAllBytes(), UTF_8);
        String err = new String(process.getErrorStream().readAllBytes(), UTF_8);
        return new Result(process.waitFor(), out, err);
    }
}
