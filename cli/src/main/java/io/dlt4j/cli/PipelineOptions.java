package io.dlt4j.cli;

import io.dlt4j.Limits;
import io.dlt4j.LoadInfo;
import io.dlt4j.Loadable;
import io.dlt4j.Pipeline;
import io.dlt4j.schema.Naming;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import picocli.CommandLine.Option;

/** The flags of the commands that write. Each overrides the pipeline file's setting. */
final class PipelineOptions {
    private static final String WORK_FOLDER = ".dlt4j";

    @Option(names = "--naming", paramLabel = "N", description = "${COMPLETION-CANDIDATES}. By default snake_case.")
    private Optional<Naming> naming = Optional.empty();

    @Option(names = "--dev-mode", description = "Load into a fresh dataset, whose name ends in the time of the run.")
    private boolean devMode;

    @Option(names = "--refresh", description = "Load as if for the first time, dropping the tables and their cursors.")
    private boolean refresh;

    @Option(names = "--resume", description = "Commit what a failed run had extracted, and read no source.")
    private boolean resume;

    @Option(names = "--max-depth", paramLabel = "N", description = "The limit maxDepth: how deep a record may nest.")
    private Optional<Integer> maxDepth = Optional.empty();

    @Option(
            names = "--max-record-bytes",
            paramLabel = "N",
            description = "The limit maxRecordBytes: the size of a record.")
    private Optional<Long> maxRecordBytes = Optional.empty();

    @Option(names = "--max-columns", paramLabel = "N", description = "The limit maxColumns: the columns of a table.")
    private Optional<Integer> maxColumns = Optional.empty();

    @Option(names = "--max-tables", paramLabel = "N", description = "The limit maxTables: the tables of a resource.")
    private Optional<Integer> maxTables = Optional.empty();

    Naming naming(Naming otherwise) {
        return naming.orElse(otherwise);
    }

    /** Loads in the way that the flags ask for. */
    LoadInfo load(Pipeline pipeline, Supplier<List<? extends Loadable>> resources) {
        if (refresh && resume) {
            throw new IllegalArgumentException("--resume finishes a run as it was started. Leave out --refresh.");
        }
        if (resume) {
            return pipeline.resume()
                    .orElseThrow(() -> new IllegalArgumentException(
                            "No run into this dataset has left a load to resume. Leave out --resume to start one."));
        }
        return refresh ? pipeline.refresh(resources.get().toArray(Loadable[]::new)) : pipeline.run(resources.get());
    }

    /** Finishes a pipeline that keeps its work in {@code folder}, and has these limits unless a flag gives another. */
    Pipeline build(Pipeline.Builder pipeline, Path folder, Limits limits) {
        naming.ifPresent(pipeline::naming);
        if (devMode) {
            pipeline.devMode(true);
        }
        return pipeline.workFolder(folder.resolve(WORK_FOLDER))
                .limits(new Limits(
                        maxDepth.orElse(limits.maxDepth()),
                        maxRecordBytes.orElse(limits.maxRecordBytes()),
                        maxColumns.orElse(limits.maxColumns()),
                        maxTables.orElse(limits.maxTables())))
                .build();
    }
}
