package io.dlt4j.cli;

import io.dlt4j.DltException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import jdk.jshell.tool.JavaShellToolBuilder;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "jshell", description = "Starts the JDK's JShell with the Java API imported.")
final class JShellCommand implements Callable<Integer> {
    /** Snippets run in a JVM of their own, which needs the access, the properties and the memory that this one has. */
    private static final Pattern PASSED_ON = Pattern.compile("--add-opens=|--enable-native-access=|-D|-Xm[sx]");

    /** By default that JVM gets five seconds to start, after which JShell tries to reach it on other interfaces. */
    private static final String EXECUTION = "jdi:hostname(127.0.0.1),timeout(60000)";

    @Parameters(
            paramLabel = "ARGUMENT",
            description = "Scripts to run, - for standard input or, after --, options of JShell's own.")
    private List<String> arguments = new ArrayList<>();

    @Override
    public Integer call() throws Exception {
        if (ModuleLayer.boot().findModule("jdk.jshell").isEmpty()) {
            throw new DltException(
                    DltException.Kind.INVALID_CONFIGURATION,
                    "JShell comes with a JDK, and " + System.getProperty("java.home") + " is only a runtime.",
                    "Set JAVA_HOME to a JDK, or use dlt4j shell for SQL.");
        }
        Path startup = Files.createTempFile("dlt4j", ".jsh");
        try (InputStream script = JShellCommand.class.getResourceAsStream("dlt4j.jsh")) {
            Files.write(startup, script.readAllBytes());
            JavaShellToolBuilder jshell = JavaShellToolBuilder.builder();
            // A script needs no history, for which the JDK would make a folder of preferences, and say so.
            return (arguments.isEmpty() ? jshell : jshell.persistence(new HashMap<>())).start(options(startup));
        } finally {
            Files.delete(startup);
        }
    }

    private String[] options(Path startup) {
        List<String> options = new ArrayList<>(List.of(
                "--class-path",
                System.getProperty("java.class.path"),
                "--startup",
                "DEFAULT",
                "--startup",
                startup.toString()));
        ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                .filter(option -> PASSED_ON.matcher(option).lookingAt())
                .forEach(option -> options.add("-R" + option));
        if (arguments.stream().noneMatch(argument -> argument.startsWith("--execution"))) {
            options.addAll(List.of("--execution", EXECUTION));
        }
        options.addAll(arguments);
        return options.toArray(String[]::new);
    }
}
