package io.dlt4j.internal.run;

import io.dlt4j.DltException;
import io.dlt4j.LoadInfo;
import io.dlt4j.LoadListener;
import io.dlt4j.destination.Load;
import io.dlt4j.destination.StoredLoad;
import io.dlt4j.destination.StoredSchema;
import io.dlt4j.destination.Transaction;
import io.dlt4j.internal.normalize.Sealer;
import io.dlt4j.internal.resource.Settings;
import io.dlt4j.internal.spool.LoadPackage;
import io.dlt4j.internal.spool.Manifest;
import io.dlt4j.internal.state.PipelineState;
import io.dlt4j.internal.state.Snapshot;
import io.dlt4j.schema.DatasetSchema;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import org.slf4j.LoggerFactory;

/**
 * Gets one finished package into the destination, exactly once. Each attempt takes the lock, looks whether an earlier
 * one got through, and seals the package against what is stored then, so a schema that another run has changed
 * meanwhile needs no further reconciling.
 */
final class Commit {
    private final Settings settings;
    private final LoadPackage loadPackage;
    private final Manifest manifest;
    private final Sealer sealer;
    private final Progress progress;
    private Optional<List<LoadInfo.TableInfo>> report = Optional.empty();
    private Optional<DltException> doubt = Optional.empty();
    private boolean committed;

    Commit(Settings settings, LoadPackage loadPackage, Manifest manifest, Sealer sealer, Progress progress) {
        this.settings = settings;
        this.loadPackage = loadPackage;
        this.manifest = manifest;
        this.sealer = sealer;
        this.progress = progress;
    }

    /** What the tables got; empty if another run had already committed the package. */
    Optional<List<LoadInfo.TableInfo>> run() throws InterruptedException {
        try {
            Retries.call(settings, this::attempt);
            return report;
        } catch (InterruptedException | RuntimeException e) {
            if (doubt.isPresent()) {
                if (e instanceof InterruptedException) {
                    Thread.currentThread().interrupt();
                }
                throw doubt.get();
            }
            throw e;
        }
    }

    private boolean attempt() {
        progress.phase(LoadListener.Phase.NORMALIZE);
        try (Transaction transaction = settings.destination().begin(manifest.dataset());
                Watch unused = new Watch(transaction::cancel)) {
            committed = transaction.hasLoad(loadPackage.loadId());
            doubt = Optional.empty();
            if (!committed) {
                Load load = seal(transaction);
                if (Thread.currentThread().isInterrupted()) {
                    throw new CancellationException();
                }
                transaction.commit(load);
                committed = true;
            }
        } catch (RuntimeException e) {
            if (committed) {
                LoggerFactory.getLogger(Commit.class)
                        .warn("The load is committed, but closing the destination failed", e);
                return true;
            } else if (e instanceof DltException failure && failure.outcome() == DltException.Outcome.UNKNOWN) {
                doubt = Optional.of(failure);
            }
            throw e;
        }
        return true;
    }

    private Load seal(Transaction transaction) {
        Snapshot snapshot = new Snapshot(transaction, settings.pipeline(), manifest.dataset(), manifest.naming());
        PipelineState state = snapshot.state()
                .apply(
                        manifest.drop(),
                        manifest.resources().stream()
                                .map(Manifest.Extracted::state)
                                .toList());
        Set<String> dropped = snapshot.droppedBy(manifest.drop());
        Sealer.Sealed sealed = sealer.seal(snapshot.tables(dropped), snapshot.names(dropped), transaction::fits);
        report = Optional.of(sealed.report());

        DatasetSchema schema = snapshot.after(dropped, sealed.tables());
        // The latest schema is found by its time, which must therefore rise even if this machine's clock is behind.
        Instant now =
                Collections.max(List.of(LoadIds.now(), snapshot.latestChange().plus(1, ChronoUnit.MICROS)));
        StoredLoad receipt = new StoredLoad(loadPackage.loadId(), settings.pipeline(), now, schema.versionHash());
        return new Load(
                dropped.stream().filter(snapshot.names(Set.of())::contains).toList(),
                progress.loading(sealed.families().apply(receipt)),
                Optional.of(schema)
                        .filter(changed -> !snapshot.isStored(changed))
                        .map(changed -> new StoredSchema(
                                changed.version(),
                                StoredSchema.ENGINE_VERSION,
                                now,
                                changed.name(),
                                receipt.schemaVersionHash(),
                                changed.toJson())),
                Optional.of(state)
                        .filter(changed -> changed.version() != snapshot.state().version())
                        .map(changed -> changed.toRow(settings.pipeline(), manifest.dataset(), receipt)),
                receipt);
    }
}
