package io.dlt4j.internal.extract;

import io.dlt4j.Incremental;
import io.dlt4j.Limits;
import io.dlt4j.ResourceContext;
import io.dlt4j.schema.DataType;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** What a source is told when its load takes several commits. */
record CheckpointedContext(ResourceContext stage, List<String> finished) implements ResourceContext {
    @Override
    public Optional<List<String>> finishedPartitions() {
        return Optional.of(finished);
    }

    @Override
    public boolean spoolsAll() {
        return false;
    }

    @Override
    public Optional<Incremental> incremental() {
        return stage.incremental();
    }

    @Override
    public <V> Optional<V> start(Class<V> type) {
        return stage.start(type);
    }

    @Override
    public <V> Optional<V> end(Class<V> type) {
        return stage.end(type);
    }

    @Override
    public Map<String, Object> state() {
        return stage.state();
    }

    @Override
    public Limits limits() {
        return stage.limits();
    }

    @Override
    public int threads() {
        return stage.threads();
    }

    @Override
    public Optional<DataType> columnType(String key) {
        return stage.columnType(key);
    }

    @Override
    public Path temporaryFile() {
        return stage.temporaryFile();
    }

    @Override
    public boolean altersRecords() {
        return stage.altersRecords();
    }

    @Override
    public boolean takesSnapshot() {
        return stage.takesSnapshot();
    }

    @Override
    public <T extends AutoCloseable> T shared(Object key, Class<T> type, Supplier<T> create) {
        return stage.shared(key, type, create);
    }
}
