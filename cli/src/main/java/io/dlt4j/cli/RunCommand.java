package io.dlt4j.cli;

import io.dlt4j.DltException;
import io.dlt4j.LoadInfo;
import io.dlt4j.Pipeline;
import io.dlt4j.cli.pipelinefile.PipelineFile;
import io.dlt4j.destination.Destination;
import io.dlt4j.transforms.stage.Stages;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "run", description = "Loads the resources of a pipeline file in one commit, and then runs its stages.")
final class RunCommand implements Callable<Integer> {
    private final Caller caller;

    @Parameters(paramLabel = "PIPELINE.yaml", description = "Paths in it start from its folder.")
    private String path = "";

    @Mixin
    private DatasetOptions target = new DatasetOptions();

    @Mixin
    private PipelineOptions options = new PipelineOptions();

    @Option(names = "--rebuild-stages", description = "Build every stage, even one in which nothing has changed.")
    private boolean rebuild;

    RunCommand(Caller caller) {
        this.caller = caller;
    }

    @Override
    public Integer call() {
        PipelineFile file =
                PipelineFile.read(caller.folder().resolve(path), caller.environment(), caller.placeholders());
        Pipeline.Builder pipeline = file.pipeline().destination(destination(file));
        target.name.ifPresent(pipeline::dataset);
        Pipeline built = options.build(pipeline, file.folder(), file.limits());
        // A mistake in the stages is refused before the load, though only the load settles its dataset's name.
        file.stages(built.destination(), built.dataset());
        LoadInfo info = options.load(built, file::resources);
        int status = Report.show(caller, info.toString());
        file.stages(built.destination(), info.dataset()).ifPresent(stages -> run(stages, built.destination()));
        return status;
    }

    private void run(Stages stages, Destination destination) {
        try {
            (rebuild ? stages.rebuilding() : stages)
                    .run(destination)
                    .forEach(stage -> Report.show(caller, stage.toString()));
        } catch (DltException e) {
            // Whatever the cause, this is a failed run and not wrong usage, after which nothing would have changed.
            throw new DltException(
                    DltException.Kind.QUERY_FAILED, e.outcome(), "The load is committed. " + e.getMessage(), "", e);
        }
    }

    private Destination destination(PipelineFile file) {
        return target.url.isPresent()
                ? target.destination(caller.folder(), file.configuration())
                : file.destination().orElseGet(() -> target.destination(file.folder(), file.configuration()));
    }
}
