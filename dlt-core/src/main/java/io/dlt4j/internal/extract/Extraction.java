package io.dlt4j.internal.extract;

import static java.util.Objects.requireNonNull;

import io.dlt4j.DltException;
import io.dlt4j.Limits;
import io.dlt4j.internal.cursor.Cursor;
import io.dlt4j.internal.decode.Nesting;
import io.dlt4j.internal.naming.Names;
import io.dlt4j.internal.normalize.Profile;
import io.dlt4j.internal.resource.Flow;
import io.dlt4j.internal.resource.Input;
import io.dlt4j.internal.resource.Job;
import io.dlt4j.internal.resource.Settings;
import io.dlt4j.internal.spool.Chunk;
import io.dlt4j.internal.spool.LoadPackage;
import io.dlt4j.internal.spool.Manifest;
import io.dlt4j.internal.state.Drop;
import io.dlt4j.internal.state.PipelineState;
import io.dlt4j.internal.state.ResourceState;
import io.dlt4j.internal.state.Snapshot;
import io.dlt4j.internal.state.StateChange;
import io.dlt4j.schema.ColumnSchema;
import io.dlt4j.schema.DataType;
import io.dlt4j.schema.KeyPath;
import io.dlt4j.schema.Layout;
import io.dlt4j.schema.TableSchema;
import io.dlt4j.schema.WriteDisposition;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.function.ObjIntConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One run's reading of its resources. */
public final class Extraction {
    private final Settings settings;
    private final Names names;
    private final Profile profile;
    private final Drop drop;
    private final Function<String, Optional<LongConsumer>> progress;
    private final Collection<TableSchema> stored;
    private final Shared shared = new Shared();
    private @Nullable LoadPackage loadPackage;
    private final Passages passages;
    private final List<Stage> roots = new ArrayList<>();
    private final List<Stage> loaded = new ArrayList<>();
    private final List<Supplier<Manifest.Extracted>> outcomes = new ArrayList<>();
    private final Queue<Chunk> chunks = new ConcurrentLinkedQueue<>();
    private final Map<List<Object>, Nesting> nestings = new ConcurrentHashMap<>();

    /**
     * Prepares to read the jobs from where {@code snapshot} says they are. Nothing is read yet.
     *
     * @param scratch makes a private package for each transform
     * @param progress gives what takes the numbers of a resource's records as they are read, if anything does
     */
    public Extraction(
            List<Job> jobs,
            Drop drop,
            Snapshot snapshot,
            Settings settings,
            Profile profile,
            Supplier<LoadPackage> scratch,
            Function<String, Optional<LongConsumer>> progress) {
        this.passages = new Passages(scratch);
        this.settings = settings;
        this.names = settings.names();
        this.progress = progress;
        this.profile = profile;
        this.drop = drop;
        this.stored = snapshot.tables(snapshot.droppedBy(drop)).values();
        jobs.forEach(job -> prepare(job, snapshot));
    }

    /** Reads everything into the package. */
    public Manifest into(LoadPackage loadPackage) throws InterruptedException {
        this.loadPackage = loadPackage;
        Function<BooleanSupplier, Worker> workers = stopped -> new Worker(this, loadPackage, stopped);
        List<Consumer<Worker>> tasks = new ArrayList<>();
        try (passages;
                shared) {
            // Listing a resource's partitions may block too, so it is done where it can be abandoned.
            Consumer<Worker> start = worker -> {
                loaded.forEach(stage -> passages.start(this, stage));
                roots.forEach(root -> tasks.addAll(tasks(root)));
            };
            Crew.run(List.of(start), 1, workers, shared::close);
            Crew.run(tasks, settings.threads(), workers, shared::close);
            if (!passages.isEmpty()) {
                Crew.run(List.of(passages::finish), 1, workers, shared::close);
            }
        }
        loadPackage.deleteTemporaryFiles();
        return new Manifest(
                settings.dataset(),
                settings.naming(),
                drop,
                outcomes.stream().map(Supplier::get).toList(),
                chunks.stream().sorted(Comparator.comparing(Chunk::order)).toList());
    }

    private void prepare(Job job, Snapshot snapshot) {
        Optional<String> table = job.flow().isRouted()
                ? Optional.empty()
                : Optional.of(tableName(job.hints().table().orElse(job.name())));
        String key = PipelineState.key(job.name(), table.filter(name -> !name.equals(names.of(job.name()))));
        boolean afresh = drop.covers(job.name()) || job.hints().disposition() == WriteDisposition.REPLACE;
        ResourceState before = afresh ? ResourceState.EMPTY : snapshot.state().get(key);
        if (before.holdsAnything()) {
            snapshot.missingTable(job.name(), table).ifPresent(missing -> {
                throw new DltException(
                        DltException.Kind.CURSOR_INVALID,
                        "The cursor of " + job.name() + " is ahead of the data: the table " + missing
                                + " no longer exists.",
                        "Refresh the resource, which loads it again from the start.");
            });
        }
        Stage stage = Stage.find(roots, job.flow(), job.hints(), before, this);
        stage.loadInto(new Stage.Sink(outcomes.size(), table, job.hints(), job.transforms()));
        loaded.add(stage);
        outcomes.add(() -> {
            ResourceState after = stage.after();
            boolean changed = !after.equals(before);
            StateChange change = new StateChange(
                    key,
                    Optional.of(before).filter(unused -> !afresh && (changed || stage.restsOnState())),
                    Optional.of(after).filter(unused -> afresh || changed));
            return new Manifest.Extracted(job.name(), table, job.hints(), change, stage.cursor.map(Cursor::skipped));
        });
    }

    private List<Consumer<Worker>> tasks(Stage root) {
        List<Input> inputs;
        try {
            inputs = ((Flow.Partitions) root.flow.upstream()).inputs().open(root);
        } catch (Exception e) {
            throw failure(root, "before its first record", e);
        }
        ObjIntConsumer<Worker> read =
                (worker, partition) -> new PartitionReader(worker, root, inputs.get(partition), partition).read();
        if (root.isLimited()) {
            return List.of(worker -> IntStream.range(0, inputs.size())
                    .takeWhile(unused -> !root.isSatisfied())
                    .forEach(partition -> read.accept(worker, partition)));
        }
        return IntStream.range(0, inputs.size())
                .<Consumer<Worker>>mapToObj(partition -> worker -> read.accept(worker, partition))
                .toList();
    }

    static RuntimeException failure(Stage stage, String when, Throwable cause) {
        if (cause instanceof DltException explained) {
            return explained;
        } else if (cause instanceof OutOfMemoryError) {
            return new DltException(
                    DltException.Kind.LIMIT_EXCEEDED,
                    "The resource " + stage.flow.name() + " ran out of memory " + when + ".",
                    "A record takes several times its size: give the JVM a larger heap with -Xmx, or use fewer threads.",
                    cause);
        }
        Throwable reason = cause instanceof UncheckedIOException unchecked ? unchecked.getCause() : cause;
        return new DltException(
                DltException.Kind.SOURCE_FAILED,
                "The resource " + stage.flow.name() + " failed " + when + " (" + reason + ").",
                "Mend the cause and run again.",
                reason);
    }

    String tableName(String given) {
        String name = names.of(given);
        if (Names.folded(name).startsWith(Layout.PREFIX)) {
            throw new DltException(
                    DltException.Kind.INVALID_HINTS,
                    "Cannot load into " + name + ": names that begin with " + Layout.PREFIX
                            + " are those of the bookkeeping.",
                    "Choose another table name.");
        }
        return name;
    }

    Nesting nesting(Stage.Sink sink, String table) {
        return nestings.computeIfAbsent(
                List.of(sink.resource(), table), unused -> new Nesting(names, sink.hints()).remembering(table, stored));
    }

    /** Of the column that has this source key or, failing that, its name. */
    Optional<DataType> storedType(String table, KeyPath key) {
        return stored.stream()
                .filter(schema -> schema.name().equals(table))
                .flatMap(schema -> schema.columns().stream())
                .filter(column -> column.variantOf().isEmpty())
                .filter(column ->
                        column.sources().contains(key) || column.name().equals(names.of(key)))
                .min(Comparator.comparing(column -> !column.sources().contains(key)))
                .map(ColumnSchema::type);
    }

    Path temporaryFile() {
        return requireNonNull(loadPackage).temporaryFile();
    }

    Tally tally(Stage.Sink sink) {
        return new Tally(progress.apply(loaded.get(sink.resource()).flow.name()));
    }

    Shared shared() {
        return shared;
    }

    int threads() {
        return settings.threads();
    }

    Receiver receiver(Stage.Sink sink) {
        return passages.entrance(sink);
    }

    void spooled(Chunk chunk) {
        chunks.add(chunk);
    }

    Names names() {
        return names;
    }

    Profile profile() {
        return profile;
    }

    Limits limits() {
        return settings.limits();
    }

    int batchSize() {
        return settings.batchSize();
    }
}
