package io.dlt4j.cli;

import io.dlt4j.Pipeline;
import io.dlt4j.PipelineStatus;
import io.dlt4j.dataset.Dataset;
import io.dlt4j.destination.Bookkeeping;
import io.dlt4j.destination.StoredSchema;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "status", description = "Shows loads, cursors, and what a failed run has left.")
final class StatusCommand implements Callable<Integer> {
    private final Caller caller;
    private final Summary summary;

    @Parameters(
            arity = "0..1",
            paramLabel = Target.FILE_LABEL,
            description = "By default, every pipeline that loads into the dataset.")
    private Optional<String> file = Optional.empty();

    @Mixin
    private DatasetOptions flags = new DatasetOptions();

    @Mixin
    JsonFlag json = new JsonFlag();

    StatusCommand(Caller caller, Summary summary) {
        this.caller = caller;
        this.summary = summary;
    }

    @Override
    public Integer call() throws IOException {
        Target target = Target.of(caller, file, flags);
        Pipeline own = target.pipeline().devMode(false).build();
        for (PipelineStatus status : file.isPresent() ? List.of(own.status()) : ofAll(target, own)) {
            summary.status(status);
        }
        return 0;
    }

    private static List<PipelineStatus> ofAll(Target target, Pipeline own) {
        List<String> stored;
        try (Bookkeeping bookkeeping = own.destination().read(own.dataset())) {
            stored =
                    bookkeeping.schemas().stream().map(StoredSchema::schemaName).toList();
        }
        List<PipelineStatus> found = Stream.concat(Stream.of(own.name()), stored.stream())
                .distinct()
                .map(name -> target.pipeline(name).build().status())
                .filter(status -> !status.loads().isEmpty() || status.waiting().isPresent())
                .toList();
        if (!found.isEmpty()) {
            return found;
        }
        try (Dataset dataset = target.read()) {
            // A query of a dataset that does not exist is refused with the nearest name.
            dataset.query("SELECT 1");
        }
        return List.of(own.status());
    }
}
