package io.dlt4j.cli;

import io.dlt4j.schema.MergeStrategy;
import io.dlt4j.schema.Naming;
import io.dlt4j.schema.WriteDisposition;
import io.dlt4j.transforms.internal.yaml.Words;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.Arrays;
import java.util.List;
import java.util.ResourceBundle;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.TypeConversionException;

/** The root command, with what all subcommands share. */
@Command(
        name = "dlt4j",
        scope = ScopeType.INHERIT,
        description = "Loads data into a database, and reads it back.",
        mixinStandardHelpOptions = true,
        versionProvider = Dlt4j.Version.class,
        sortOptions = false,
        abbreviateSynopsis = true,
        usageHelpWidth = 100)
final class Dlt4j {
    private static final List<Class<?>> WORDS =
            List.of(WriteDisposition.class, MergeStrategy.class, Naming.class, ResultFormat.class, SchemaFormat.class);

    @Option(names = "--debug", scope = ScopeType.INHERIT, description = "Print a failure's stack trace.")
    private boolean debug;

    private Dlt4j() {}

    /** Runs a command line and gives its exit status. */
    static int execute(Shell shell, String... arguments) {
        Dlt4j root = new Dlt4j();
        Failures failures = new Failures(shell, () -> root.debug);
        CommandLine commandLine = new CommandLine(root)
                .addSubcommand(new LoadCommand(shell))
                .addSubcommand(new RunCommand(shell))
                .addSubcommand(new QueryCommand(shell))
                .addSubcommand(new SchemaCommand(shell))
                .setExpandAtFiles(false)
                .setOut(new PrintWriter(shell.out()))
                .setErr(shell.err())
                .setParameterExceptionHandler((misuse, given) -> failures.misused(misuse))
                .setExecutionExceptionHandler((failure, command, parsed) -> failures.failed(failure));
        WORDS.forEach(type -> acceptWords(commandLine, type));
        try {
            int status = commandLine.execute(
                    Arrays.stream(arguments).map(Dlt4j::shielded).toArray(String[]::new));
            if (status == 0) {
                shell.out().flush();
            }
            return status;
        } catch (IOException | Error e) {
            return failures.failed(e);
        }
    }

    /** The root's options take no values, so the first other word is the subcommand. */
    static boolean onlyReads(String... arguments) {
        return Arrays.stream(arguments)
                .filter(word -> !word.startsWith("-"))
                .limit(1)
                .anyMatch(List.of("query", "schema")::contains);
    }

    private static <E> void acceptWords(CommandLine commandLine, Class<E> type) {
        commandLine.registerConverter(type, word -> {
            try {
                return Words.parse(type, word);
            } catch (IllegalArgumentException e) {
                throw new TypeConversionException(e.getMessage());
            }
        });
    }

    /** Keeps SQL that opens with a comment from being taken for an option. */
    private static String shielded(String argument) {
        return argument.startsWith("--") && argument.contains("\n") ? " " + argument : argument;
    }

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {
                "dlt4j " + ResourceBundle.getBundle("io.dlt4j.cli.build").getString("version")
            };
        }
    }
}
