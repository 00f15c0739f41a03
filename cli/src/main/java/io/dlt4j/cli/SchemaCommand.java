package io.dlt4j.cli;

import io.dlt4j.DltException;
import io.dlt4j.cli.result.SchemaFormat;
import io.dlt4j.dataset.Dataset;
import io.dlt4j.schema.TableSchema;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "schema", description = "Shows the dataset's tables and columns.")
final class SchemaCommand implements Callable<Integer> {
    private final Caller caller;

    @Parameters(arity = "0..1", paramLabel = Target.FILE_LABEL, description = Target.FILE_HELP)
    private Optional<String> file = Optional.empty();

    @Option(names = "--format", paramLabel = "F", description = "${COMPLETION-CANDIDATES}. By default table.")
    private SchemaFormat format = SchemaFormat.TABLE;

    @Mixin
    private DatasetOptions flags = new DatasetOptions();

    SchemaCommand(Caller caller) {
        this.caller = caller;
    }

    @Override
    public Integer call() throws IOException {
        Target target = Target.of(caller, file, flags);
        try (Dataset dataset = target.read()) {
            List<TableSchema> tables = dataset.schema();
            if (tables.isEmpty()) {
                target.requireDataset();
                throw new DltException(
                        DltException.Kind.INVALID_CONFIGURATION,
                        "The dataset " + dataset + " has no tables.",
                        "Check --dataset and --destination, or load something first.");
            }
            caller.show(format.describe(dataset.name(), tables));
        }
        return 0;
    }
}
