package io.dlt4j.cli;

import io.dlt4j.Limits;
import io.dlt4j.LoadInfo;
import io.dlt4j.Pipeline;
import io.dlt4j.Resource;
import io.dlt4j.files.FileSet;
import io.dlt4j.schema.MergeStrategy;
import io.dlt4j.schema.Naming;
import io.dlt4j.schema.WriteDisposition;
import io.dlt4j.sql.SqlDatabase;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "load",
        description = "Loads JSON, CSV, Parquet, Arrow or Excel files into a table and its nested tables.")
final class LoadCommand implements Callable<Integer> {
    /** State is kept by pipeline and resource. With one pipeline, and resources named for tables, a table has one cursor. */
    private static final String PIPELINE = "dlt4j_load";

    private final Caller caller;

    @Parameters(
            arity = "1..*",
            paramLabel = "SOURCE",
            description = "A file, a glob, the URL of an API, a file or a database, or - for standard input.")
    private List<String> sources = new ArrayList<>();

    @Option(names = "--table", paramLabel = "T", description = "By default named after the source.")
    private Optional<String> table = Optional.empty();

    @Option(
            names = "--write-disposition",
            paramLabel = "D",
            description = "${COMPLETION-CANDIDATES}. By default append.")
    private Optional<WriteDisposition> disposition = Optional.empty();

    @Option(names = "--merge-strategy", paramLabel = "S", description = "${COMPLETION-CANDIDATES}. Implies merge.")
    private Optional<MergeStrategy> strategy = Optional.empty();

    @Option(names = "--primary-key", paramLabel = "COLUMN", split = ",", description = "What tells records apart.")
    private List<String> primaryKey = new ArrayList<>();

    @Option(
            names = "--cursor",
            paramLabel = "PATH",
            description = "Skip records that are behind earlier loads in this value.")
    private Optional<String> cursor = Optional.empty();

    @Mixin
    private FileFlags fileFlags = new FileFlags();

    @Mixin
    private SqlOptions sql = new SqlOptions();

    @Mixin
    private DatasetOptions target = new DatasetOptions();

    @Mixin
    private PipelineOptions options = new PipelineOptions();

    LoadCommand(Caller caller) {
        this.caller = caller;
    }

    @Override
    public Integer call() throws IOException {
        try (WebSource web = new WebSource(sources, fileFlags.given())) {
            return load(web);
        }
    }

    private int load(WebSource web) throws IOException {
        Pipeline.Builder pipeline = Pipeline.builder(PIPELINE)
                .destination(target.destination(caller.folder(), caller.configuration()))
                .dataset(target.dataset());
        LoadInfo info = options.load(options.build(pipeline, caller.folder(), Limits.DEFAULT), () -> resources(web));
        return Report.show(
                caller,
                info
                        + NextQuery.after(info, target.url)
                                .map(query -> "\n\nTry:\n  " + query)
                                .orElse(""));
    }

    private List<Resource<?>> resources(WebSource web) {
        if (sources.stream().anyMatch(SqlDatabase::isUrl)) {
            fileFlags.refuseAny();
        }
        return sql
                .resources(sources, table, options.naming(Naming.SNAKE_CASE), caller.folder())
                .or(() -> web.resource(table, options.naming(Naming.SNAKE_CASE)).map(List::of))
                .orElseGet(() -> List.of(resource()))
                .stream()
                .<Resource<?>>map(this::hinted)
                .toList();
    }

    private Resource<?> resource() {
        FileSet files = sources.stream()
                .map(source -> source.equals("-") ? FileSet.standardInput() : FileSet.at(source, caller.folder()))
                .reduce(FileSet::and)
                .map(all -> fileFlags.applyTo(all, caller.configuration()))
                .orElseThrow();
        String name = table.or(files::name)
                .filter(given -> !given.isBlank())
                .orElseThrow(() -> new IllegalArgumentException(
                        "The files do not give the table one name. Name it with --table, or put the glob in quotes."));
        return files.resource(options.naming(Naming.SNAKE_CASE).name(name));
    }

    private Resource<?> hinted(Resource<?> resource) {
        if (strategy.isPresent() && disposition.orElse(WriteDisposition.MERGE) != WriteDisposition.MERGE) {
            throw new IllegalArgumentException("--merge-strategy needs --write-disposition merge.");
        }
        resource = resource.primaryKey(primaryKey.stream().map(String::strip).toArray(String[]::new));
        resource = disposition.isPresent() ? resource.writeDisposition(disposition.get()) : resource;
        resource = strategy.isPresent() ? resource.mergeStrategy(strategy.get()) : resource;
        return cursor.isPresent() ? resource.incremental(cursor.get()) : resource;
    }
}
