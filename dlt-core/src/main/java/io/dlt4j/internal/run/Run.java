package io.dlt4j.internal.run;

import io.dlt4j.DltException;
import io.dlt4j.LoadInfo;
import io.dlt4j.LoadListener;
import io.dlt4j.destination.Bookkeeping;
import io.dlt4j.internal.ArrowMemory;
import io.dlt4j.internal.Spelling;
import io.dlt4j.internal.batch.Arena;
import io.dlt4j.internal.extract.Extraction;
import io.dlt4j.internal.naming.Names;
import io.dlt4j.internal.normalize.Profile;
import io.dlt4j.internal.normalize.Sealer;
import io.dlt4j.internal.resource.Job;
import io.dlt4j.internal.resource.Settings;
import io.dlt4j.internal.spool.Chunk;
import io.dlt4j.internal.spool.LoadPackage;
import io.dlt4j.internal.spool.Manifest;
import io.dlt4j.internal.spool.SpoolReader;
import io.dlt4j.internal.spool.WorkFolder;
import io.dlt4j.internal.state.Drop;
import io.dlt4j.internal.state.Snapshot;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.arrow.memory.BufferAllocator;
import org.slf4j.LoggerFactory;

/** One call of a pipeline. */
public final class Run {
    private final Settings settings;
    private final Names names;
    private final Profile profile;
    private final WorkFolder workFolder;
    private final Progress progress;
    private final List<String> notices = new ArrayList<>();
    private final long started = System.nanoTime();

    public Run(Settings settings) {
        this.settings = settings;
        this.names = settings.names();
        this.profile = new Profile(names, settings.destination().capabilities(), settings.limits());
        this.workFolder = WorkFolder.of(settings);
        this.progress = new Progress(settings.listener());
    }

    public LoadInfo load(List<Job> given, Drop drop) {
        return followed(given.isEmpty() ? "Nothing was changed." : "Nothing was loaded.", () -> {
            List<Job> jobs = Jobs.checked(given, settings).stream()
                    .map(job -> job.withPushdown(names))
                    .toList();
            Snapshot snapshot = Retries.call(settings, this::start);
            drop.resources().stream()
                    .filter(resource -> jobs.isEmpty())
                    .forEach(resource -> requireKnown(resource, snapshot));
            progress.phase(LoadListener.Phase.EXTRACT);
            Extraction extraction = new Extraction(
                    jobs,
                    drop,
                    snapshot,
                    settings,
                    profile,
                    () -> workFolder.create(LoadIds.next()),
                    progress::reading);
            try (LoadPackage loadPackage = workFolder.create(LoadIds.next())) {
                Manifest manifest = extraction.into(loadPackage);
                loadPackage.finish(manifest);
                return commit(loadPackage, manifest);
            }
        });
    }

    public Optional<LoadInfo> resume() {
        return workFolder.withAbandoned(loadPackage -> Optional.of(loadPackage)
                .filter(LoadPackage::isFinished)
                .map(finished -> followed("Nothing was loaded.", () -> commit(finished, reopen(finished)))));
    }

    private LoadInfo followed(String unchanged, Failures.Body<LoadInfo> run) {
        return progress.following(() -> Failures.explained(unchanged, run));
    }

    /** Reads where the pipeline stands, and clears away what earlier runs left. */
    private Snapshot start() {
        try (Bookkeeping stored = settings.destination().read(settings.dataset())) {
            Snapshot snapshot = new Snapshot(stored, settings.pipeline(), settings.dataset(), settings.naming());
            Optional<Object> unused = workFolder.withAbandoned(abandoned -> {
                if (abandoned.isFinished() && !stored.hasLoad(abandoned.loadId())) {
                    notices.add("Dropped the load package " + abandoned.loadId()
                            + ", which an earlier run had extracted but not committed.");
                    LoggerFactory.getLogger(Run.class).info(notices.get(notices.size() - 1));
                }
                return Optional.empty();
            });
            return snapshot;
        }
    }

    private void requireKnown(String resource, Snapshot snapshot) {
        if (!snapshot.resourceNames().contains(resource)) {
            throw new DltException(
                    DltException.Kind.INVALID_CONFIGURATION,
                    "The pipeline " + settings.pipeline() + " has stored nothing for a resource \"" + resource + "\".",
                    Spelling.suggest(resource, snapshot.resourceNames()));
        }
    }

    private Manifest reopen(LoadPackage loadPackage) {
        try (BufferAllocator allocator = ArrowMemory.open();
                SpoolReader spool = loadPackage.reader()) {
            Manifest manifest = loadPackage.verified();
            if (manifest.naming() != settings.naming()) {
                throw new DltException(
                        DltException.Kind.INVALID_CONFIGURATION,
                        "The load package was extracted with the naming " + manifest.naming() + ".",
                        "Resume it with that naming, or run the pipeline again.");
            }
            for (Chunk chunk : manifest.chunks()) {
                try (Arena arena = new Arena(allocator)) {
                    profile.add(chunk.table(), chunk.order(), spool.batch(chunk, arena));
                }
            }
            return manifest;
        } catch (DltException e) {
            loadPackage.keep();
            throw e;
        }
    }

    private LoadInfo commit(LoadPackage loadPackage, Manifest manifest) throws InterruptedException {
        long extracted = System.nanoTime();
        Optional<List<LoadInfo.TableInfo>> tables;
        try {
            tables = new Commit(
                            settings,
                            loadPackage,
                            manifest,
                            new Sealer(loadPackage, manifest, profile, names, settings),
                            progress)
                    .run();
        } catch (DltException e) {
            // Where the data itself was refused, another try with the same package would be refused too.
            if (e.outcome() == DltException.Outcome.UNKNOWN
                    || (e.kind() == DltException.Kind.DESTINATION_FAILED
                            && !Thread.currentThread().isInterrupted())) {
                loadPackage.keep();
            }
            throw e;
        }
        if (tables.isEmpty()) {
            notices.add("The load had already been committed.");
        }
        return new LoadInfo(
                settings.pipeline(),
                manifest.dataset(),
                loadPackage.loadId(),
                tables.orElse(List.of()),
                manifest.skipped(),
                notices,
                Duration.ofNanos(extracted - started),
                Duration.ofNanos(System.nanoTime() - extracted));
    }
}
