package io.dlt4j.internal.extract;

import static java.util.Objects.requireNonNull;

import io.dlt4j.DltException;
import io.dlt4j.Limits;
import io.dlt4j.internal.checkpoint.Checkpoint;
import io.dlt4j.internal.checkpoint.Pace;
import io.dlt4j.internal.checkpoint.StagedTables;
import io.dlt4j.internal.decode.Nesting;
import io.dlt4j.internal.naming.Names;
import io.dlt4j.internal.resource.Job;
import io.dlt4j.internal.resource.Settings;
import io.dlt4j.internal.spool.Chunk;
import io.dlt4j.internal.spool.LoadPackage;
import io.dlt4j.internal.spool.Manifest;
import io.dlt4j.internal.state.Drop;
import io.dlt4j.internal.state.Snapshot;
import io.dlt4j.internal.state.StateChange;
import io.dlt4j.schema.ColumnSchema;
import io.dlt4j.schema.DataType;
import io.dlt4j.schema.KeyPath;
import io.dlt4j.schema.Layout;
import io.dlt4j.schema.TableSchema;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.Supplier;

/** One run's reading of its resources. It owns the load packages, and deletes each when it is done with. */
public final class Extraction implements AutoCloseable {
    private final Settings settings;
    private final Names names;
    private final Drop drop;
    private final Supplier<LoadPackage> packages;
    private final Audience audience;
    private final Collection<TableSchema> stored;
    private final Optional<Pace> pace;
    private final Shared shared = new Shared();
    private final Passages passages;
    private final List<Stage> loaded = new ArrayList<>();
    private final Map<Stage, Account> accounts = new LinkedHashMap<>();
    private final List<Course> courses = new ArrayList<>();
    private final Dispatches dispatches = new Dispatches();
    private final Map<List<Object>, Nesting> nestings = new ConcurrentHashMap<>();

    /** Has the sources' temporary files that must outlast a checkpoint. */
    private final Optional<LoadPackage> lasting;

    private volatile Packing packing;
    private volatile boolean stopsBetweenPartitions;
    private boolean hasPutOff;

    /** The run, as the extraction sees it. */
    public interface Audience {
        /** For an extraction that makes no checkpoints. */
        Audience NONE = new Audience() {};

        /** What takes the numbers of a resource's records as they are read, if anything does. */
        default Optional<LongConsumer> reading(String resource) {
            return Optional.empty();
        }

        default void notice(String notice) {}

        /** Commits a checkpoint, on the thread that reads the extraction. Nothing is read meanwhile. */
        default void checkpoint(Parcel parcel) throws InterruptedException {
            throw new UnsupportedOperationException();
        }
    }

    /** Prepares to read the jobs from where {@code snapshot} says they are. Nothing is read yet. */
    public Extraction(
            List<Job> jobs,
            Drop drop,
            Snapshot snapshot,
            Settings settings,
            Supplier<LoadPackage> packages,
            Audience audience) {
        this(numbered(jobs), drop, snapshot, settings, packages, audience);
    }

    /** The same for some jobs of a run, by their numbers in it. */
    Extraction(
            Map<Integer, Job> jobs,
            Drop drop,
            Snapshot snapshot,
            Settings settings,
            Supplier<LoadPackage> packages,
            Audience audience) {
        this.settings = settings;
        this.names = settings.names();
        this.drop = drop;
        this.packages = packages;
        this.audience = audience;
        this.stored = snapshot.tables(snapshot.droppedBy(drop)).values();
        this.pace = settings.checkpoints().map(Pace::new);
        this.passages = new Passages(packages);
        // Resources share a reading of their source only if they have come equally far in it.
        Map<List<Optional<?>>, List<Stage>> roots = new HashMap<>();
        Set<Stage> inOrder = new LinkedHashSet<>();
        jobs.forEach((number, job) -> {
            Account account = new Account(job, tableOf(job), drop, snapshot, settings, audience::notice);
            List<Stage> peers = roots.computeIfAbsent(
                    List.of(account.reached().map(from -> List.of(from.since(), from.position())), job.remote()),
                    unused -> new ArrayList<>());
            add(number, account, Stage.find(peers, job.flow(), job.hints(), account.start, this));
            inOrder.addAll(peers);
        });
        for (Stage root : inOrder) {
            Tree tree = Tree.of(root, accounts);
            tree.remote()
                    .ifPresentOrElse(
                            remote -> dispatches.add(new Dispatch(this, tree, remote, briefing(tree, snapshot))),
                            () -> courses.add(new Course(tree, pace)));
        }
        this.packing = Packing.into(packages.get(), settings);
        this.lasting = pace.map(unused -> packages.get());
    }

    /** Starts the transforms and lists the partitions. It tells the unfinished loads that will be gone on with, by resource. */
    public Map<String, Checkpoint> begin() throws InterruptedException {
        alone(worker -> {
            startTransforms();
            courses.forEach(course -> course.list(settings.destination()));
        });
        dispatches.list(packing.loadPackage(), shared::close);
        Map<String, Checkpoint> unfinished = new LinkedHashMap<>();
        accounts.values()
                .forEach(account -> account.reached().ifPresent(from -> unfinished.put(account.job.name(), from)));
        return unfinished;
    }

    /** Reads everything, and gives what no checkpoint has committed. */
    public Parcel read() throws InterruptedException {
        dispatches.read();
        if (pace.isEmpty()) {
            run(courses.stream()
                    .flatMap(course -> course.tasks(threads()).stream())
                    .toList());
        } else {
            pace.get().restart();
            for (Course course : courses) {
                readWithCheckpoints(course);
            }
        }
        finishTransforms(loaded);
        shared.close();
        lasting.ifPresent(LoadPackage::deleteTemporaryFiles);
        return parcel(
                drop,
                packing.inSourceOrder(),
                loaded.stream().map(stage -> account(stage).end(stage)).toList());
    }

    /**
     * What to store after a failure. A source that has given a record out of order would not give it to a run that
     * starts at the checkpoint, so none may.
     */
    public List<StateChange> discredited() {
        return courses.stream()
                .filter(Course::provedDisordered)
                .flatMap(course -> course.loaded().stream())
                .flatMap(stage -> account(stage).discredit().stream())
                .toList();
    }

    @Override
    public void close() {
        dispatches.close();
        passages.close();
        shared.close();
        lasting.ifPresent(LoadPackage::close);
        packing.loadPackage().close();
    }

    /** Makes a checkpoint, unless a transform objects. No thread may be in the middle of a batch. */
    void checkpoint() throws InterruptedException {
        if (!passages.isEmpty()) {
            alone(passages::release);
        }
        Optional<DltException> objection = passages.objection();
        if (objection.isEmpty()) {
            commitPackage();
        } else if (!hasPutOff) {
            hasPutOff = true;
            audience.notice("Put off a checkpoint until later records settle this: "
                    + objection.get().getMessage());
        }
        pace.orElseThrow().restart();
    }

    /** Commits what has been read, and starts a new package. */
    private void commitPackage() throws InterruptedException {
        List<Chunk> chunks = packing.inSourceOrder();
        StagedTables tables = new StagedTables(settings.pipeline());
        Manifest.Extracted[] resources = new Manifest.Extracted[loaded.size()];
        for (Course course : courses) {
            for (Stage stage : course.loaded()) {
                int resource = stage.sink().orElseThrow().resource();
                resources[resource] = account(stage)
                        .checkpoint(
                                course,
                                stage,
                                chunks.stream()
                                        .filter(chunk -> chunk.order().resource() == resource)
                                        .toList(),
                                tables.name(packing.loadPackage().loadId(), resource));
            }
        }
        audience.checkpoint(parcel(Drop.NOTHING, chunks, List.of(resources)));
        try (LoadPackage committed = packing.loadPackage()) {
            packing = Packing.into(packages.get(), settings);
        }
    }

    /** One source at a time, so that the checkpoints follow source order across resources too. */
    private void readWithCheckpoints(Course course) throws InterruptedException {
        stopsBetweenPartitions = !course.stopsWithinPartitions();
        while (!course.isRead()) {
            if (course.isDue()) {
                checkpoint();
            }
            run(course.tasks(threads()));
        }
        finishTransforms(course.loaded());
    }

    private Optional<String> tableOf(Job job) {
        return job.flow().isRouted()
                ? Optional.empty()
                : Optional.of(tableName(job.hints().table().orElse(job.name())));
    }

    private static Map<Integer, Job> numbered(List<Job> jobs) {
        Map<Integer, Job> numbered = new LinkedHashMap<>();
        jobs.forEach(job -> numbered.put(numbered.size(), job));
        return numbered;
    }

    private Briefing briefing(Tree tree, Snapshot snapshot) {
        if (pace.isPresent()
                || accounts.values().stream()
                        .anyMatch(account -> account.reached().isPresent())) {
            throw Dispatch.refusal(
                    tree.root(),
                    "a cluster's load commits once, and this run has checkpoints or goes on from one.",
                    "Leave out the checkpoints, having finished or abandoned their load. A backfill can be cut into runs by its cursor's initial and end values.");
        }
        return Briefing.of(tree, settings, snapshot, drop);
    }

    private void add(int number, Account account, Stage stage) {
        stage.loadInto(new Stage.Sink(
                number, account.job.name(), account.table, account.job.hints(), account.job.transforms()));
        loaded.add(stage);
        accounts.put(stage, account);
    }

    private Account account(Stage stage) {
        return requireNonNull(accounts.get(stage));
    }

    private Parcel parcel(Drop dropped, List<Chunk> chunks, List<Manifest.Extracted> resources) {
        packing.loadPackage().deleteTemporaryFiles();
        return new Parcel(
                packing.loadPackage(),
                new Manifest(settings.dataset(), settings.naming(), dropped, resources, chunks),
                packing.profile(),
                dispatches.depot());
    }

    void startTransforms() {
        loaded.forEach(stage -> passages.start(this, stage, account(stage)));
    }

    private void finishTransforms(Collection<Stage> stages) throws InterruptedException {
        if (!passages.isEmpty()) {
            alone(worker -> stages.forEach(stage -> passages.finish(stage, worker)));
        }
    }

    /** Whatever calls a source or a transform may block, so it is done where it can be abandoned. */
    private void alone(Consumer<Worker> task) throws InterruptedException {
        run(List.of(task));
    }

    private void run(List<Consumer<Worker>> tasks) throws InterruptedException {
        Crew.run(tasks, threads(), crew -> new Worker(this, crew), shared::close);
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
        return lasting.filter(unused -> !stopsBetweenPartitions)
                .orElse(packing.loadPackage())
                .temporaryFile();
    }

    Tally tally(Stage.Sink sink) {
        return new Tally(audience.reading(sink.name()), pace);
    }

    /** That of an executor, all of whose resources come from one source. */
    Tree onlyTree() {
        if (courses.size() != 1) {
            throw Briefing.differs("builds resources that do not share their source");
        }
        return courses.get(0).tree();
    }

    Passages passages() {
        return passages;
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

    Packing packing() {
        return packing;
    }

    Names names() {
        return names;
    }

    Limits limits() {
        return settings.limits();
    }

    int batchSize() {
        return settings.batchSize();
    }
}
