package io.dlt4j.cli;

import io.dlt4j.Limits;
import io.dlt4j.Pipeline;
import io.dlt4j.schema.Naming;
import java.nio.file.Path;
import java.util.Optional;
import picocli.CommandLine.Option;

/** The flags of the commands that write. Each overrides the pipeline file's setting. */
final class PipelineOptions {
    private static final String WORK_FOLDER = ".dlt4j";

    @Option(names = "--naming", paramLabel = "N", description = "${COMPLETION-CANDIDATES}. By default snake_case.")
    private Optional<Naming> naming = Optional.empty();

    @Option(names = "--dev-mode", description = "Load into a fresh dataset, whose name ends in the time of the run.")
    private boolean devMode;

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
