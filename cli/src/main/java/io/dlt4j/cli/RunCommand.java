package io.dlt4j.cli;

import io.dlt4j.LoadInfo;
import io.dlt4j.Pipeline;
import io.dlt4j.cli.pipelinefile.PipelineFile;
import io.dlt4j.destination.Destination;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "run", description = "Loads the resources of a pipeline file in one commit.")
final class RunCommand implements Callable<Integer> {
    private final Shell shell;

    @Parameters(paramLabel = "PIPELINE.yaml", description = "Paths in it start from its folder.")
    private String path = "";

    @Mixin
    private DatasetOptions target = new DatasetOptions();

    @Mixin
    private PipelineOptions options = new PipelineOptions();

    RunCommand(Shell shell) {
        this.shell = shell;
    }

    @Override
    public Integer call() {
        PipelineFile file = PipelineFile.read(shell.folder().resolve(path), shell.environment(), shell.placeholders());
        Pipeline.Builder pipeline = file.pipeline().destination(destination(file));
        target.name.ifPresent(pipeline::dataset);
        LoadInfo info = options.load(options.build(pipeline, file.folder(), file.limits()), file::resources);
        return Report.show(shell, info.toString());
    }

    private Destination destination(PipelineFile file) {
        return target.url.isPresent()
                ? target.destination(shell.folder(), file.configuration())
                : file.destination().orElseGet(() -> target.destination(file.folder(), file.configuration()));
    }
}
