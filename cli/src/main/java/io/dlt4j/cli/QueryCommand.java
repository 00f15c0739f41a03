package io.dlt4j.cli;

import io.dlt4j.dataset.Dataset;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "query", description = "Runs a query and streams its result.")
final class QueryCommand implements Callable<Integer> {
    private final Caller caller;

    @Parameters(paramLabel = "SQL", description = "Unqualified names are the dataset's tables.")
    private String sql = "";

    @Option(names = "--format", paramLabel = "F", description = "${COMPLETION-CANDIDATES}. By default table.")
    private ResultFormat format = ResultFormat.TABLE;

    @Mixin
    private DatasetOptions target = new DatasetOptions();

    QueryCommand(Caller caller) {
        this.caller = caller;
    }

    @Override
    public Integer call() throws IOException {
        try (Dataset dataset = target.read(caller)) {
            format.write(dataset.query(sql), caller.out());
        }
        return 0;
    }
}
