package io.dlt4j.cli;

import io.dlt4j.cli.result.ResultFormat;
import io.dlt4j.cli.result.TypedQuery;
import io.dlt4j.dataset.Dataset;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "query", description = "Runs a query and streams its result.")
final class QueryCommand implements Callable<Integer> {
    private final Caller caller;

    @Parameters(
            arity = "1..*",
            paramLabel = "[" + Target.FILE_LABEL + "] SQL",
            hideParamSyntax = true,
            description = "Unqualified names are the tables of the dataset, which a pipeline file may name.")
    private List<String> words = new ArrayList<>();

    @Option(names = "--format", paramLabel = "F", description = "${COMPLETION-CANDIDATES}. By default table.")
    private ResultFormat format = ResultFormat.TABLE;

    @Mixin
    private DatasetOptions flags = new DatasetOptions();

    QueryCommand(Caller caller) {
        this.caller = caller;
    }

    @Override
    public Integer call() throws IOException {
        Optional<String> file =
                words.stream().findFirst().filter(first -> words.size() > 1 && Target.isPipelineFile(first));
        if (words.size() > (file.isPresent() ? 2 : 1)) {
            throw new IllegalArgumentException("Too many arguments. Put one that has spaces in quotes.");
        }
        try (Dataset dataset = Target.of(caller, file, flags).read()) {
            format.write(TypedQuery.of(dataset, words.get(words.size() - 1)), caller.out());
        }
        return 0;
    }
}
