package io.dlt4j.transforms;

import io.dlt4j.DltException;
import io.dlt4j.expression.Table;
import io.dlt4j.internal.batch.Arena;
import io.dlt4j.internal.batch.Batch;
import io.dlt4j.internal.resource.Origin;
import io.dlt4j.internal.transform.Transform;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Schema;

/** Holds all of a resource's records, copies them to a table in source order, and sends on what a query makes of it. */
final class WholeStream implements Transform.Pass {
    private final Transform.Context context;
    private final Workspace workspace;
    private final List<Wish> wishes;
    private final Sightings sightings;
    private final InnerKeys innerKeys;
    private final Supplier<Table> query;
    private long sent;

    WholeStream(
            Transform.Context context,
            Workspace workspace,
            List<Wish> wishes,
            Sightings sightings,
            Supplier<Table> query) {
        if (context.routed()) {
            throw new DltException(
                    DltException.Kind.INVALID_HINTS,
                    "Its records choose their tables, and the rows of SQL, a sort or an aggregate have none.",
                    "Load it into one table, or use a row-wise transform.");
        }
        this.context = context;
        this.workspace = workspace;
        this.wishes = wishes;
        this.sightings = sightings;
        this.innerKeys = new InnerKeys(wishes, wish -> false, context.names());
        this.query = query;
        // Ties, the order of groups and the last digits of a sum of doubles would otherwise differ from run to run.
        workspace.useOneThread();
    }

    /** Lends each held batch in turn. */
    static Consumer<Consumer<Batch>> lender(Transform.Held held) {
        return action -> IntStream.range(0, held.size()).forEach(index -> {
            try (Arena arena = new Arena(held.allocator())) {
                action.accept(held.read(index, arena));
            }
        });
    }

    @Override
    public Optional<Batch> apply(Batch batch, Arena arena) {
        sightings.add(batch);
        innerKeys.removeFrom(batch.rows());
        return Optional.empty();
    }

    /** Without a record or a schema there is no table to query, and nothing is loaded. */
    @Override
    public void release(Transform.Held held) {
        sightings.check();
        if (held.size() == 0) {
            return;
        }
        FlatLayout layout = Survey.of(lender(held), wishes, context);
        try (ArrowReader records = new Flattened(held, layout)) {
            workspace.copy(InFlight.RECORDS, records, held.allocator());
        } catch (IOException e) {
            throw Workspace.explain(e);
        }
        Origin origin = Origin.named("the result of the transform of " + context.name());
        new ResultReader(workspace, held.allocator()).read(query.get(), (rows, arena) -> {
            long[] places = LongStream.rangeClosed(sent + 1, sent + rows.getRowCount())
                    .map(Origin::record)
                    .toArray();
            held.append(layout.restore(rows, Map.of(), origin, places, arena), arena);
            sent += places.length;
        });
    }

    @Override
    public boolean needsAllRecords() {
        return true;
    }

    @Override
    public void close() {
        workspace.close();
    }

    private static final class Flattened extends ArrowReader {
        private final Transform.Held held;
        private final FlatLayout layout;
        private int next;

        Flattened(Transform.Held held, FlatLayout layout) {
            super(held.allocator());
            this.held = held;
            this.layout = layout;
        }

        @Override
        public boolean loadNextBatch() throws IOException {
            prepareLoadNextBatch();
            if (next == held.size()) {
                return false;
            }
            try (Arena arena = new Arena(allocator)) {
                loadRecordBatch(new VectorUnloader(layout.flatten(held.read(next++, arena), arena)).getRecordBatch());
            }
            return true;
        }

        @Override
        public long bytesRead() {
            return 0;
        }

        @Override
        protected void closeReadSource() {}

        @Override
        protected Schema readSchema() {
            return layout.schema();
        }
    }
}
