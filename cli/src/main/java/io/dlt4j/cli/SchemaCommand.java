package io.dlt4j.cli;

import io.dlt4j.DltException;
import io.dlt4j.dataset.Dataset;
import io.dlt4j.schema.TableSchema;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "schema", description = "Shows the dataset's tables and columns.")
final class SchemaCommand implements Callable<Integer> {
    private final Caller caller;

    @Option(names = "--format", paramLabel = "F", description = "${COMPLETION-CANDIDATES}. By default table.")
    private SchemaFormat format = SchemaFormat.TABLE;

    @Mixin
    private DatasetOptions target = new DatasetOptions();

    SchemaCommand(Caller caller) {
        this.caller = caller;
    }

    @Override
    public Integer call() throws IOException {
        try (Dataset dataset = target.read(caller)) {
            List<TableSchema> tables = dataset.schema();
            if (tables.isEmpty()) {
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
