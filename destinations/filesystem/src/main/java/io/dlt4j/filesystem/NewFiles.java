package io.dlt4j.filesystem;

import static java.util.Objects.requireNonNull;

import io.dlt4j.storage.RemoteRows;
import io.dlt4j.storage.Storage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.apache.commons.io.function.IORunnable;
import org.apache.commons.io.function.Uncheck;

/** A load's files before they are moved into the dataset, by the keys that they are to have there. */
final class NewFiles {
    /** A copy within S3 is the service's work, and one request for it is no faster than a download. */
    private static final int TAKEN_AT_ONCE = 16;

    private final Map<String, Path> local = new LinkedHashMap<>();
    private final Map<String, RemoteRows.File> remote = new LinkedHashMap<>();

    void add(String key, Path file) {
        local.put(key, file);
    }

    void add(String key, RemoteRows.File file) {
        remote.put(key, file);
    }

    List<String> keys() {
        return Stream.concat(local.keySet().stream(), remote.keySet().stream()).toList();
    }

    /** Whether it returns or fails, no file arrives afterwards. */
    void moveTo(Storage storage, IORunnable checkCancelled) throws IOException {
        for (Map.Entry<String, Path> file : local.entrySet()) {
            checkCancelled.run();
            storage.move(file.getKey(), file.getValue());
        }
        List<String> keys = List.copyOf(remote.keySet());
        for (int start = 0; start < keys.size(); start += TAKEN_AT_ONCE) {
            checkCancelled.run();
            take(keys.subList(start, Math.min(keys.size(), start + TAKEN_AT_ONCE)), storage);
        }
    }

    private void take(List<String> keys, Storage storage) throws IOException {
        Executor ownThread = work -> new Thread(work, "dlt4j-publish").start();
        try {
            CompletableFuture.allOf(keys.stream()
                            .map(key ->
                                    CompletableFuture.runAsync(() -> Uncheck.run(() -> take(key, storage)), ownThread))
                            .toArray(CompletableFuture<?>[]::new))
                    .join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof UncheckedIOException failure) {
                throw failure.getCause();
            }
            throw e;
        }
    }

    private void take(String key, Storage storage) throws IOException {
        RemoteRows.File file = requireNonNull(remote.get(key));
        storage.take(key, file.storage(), file.key());
    }
}
