package io.dlt4j.files;

import io.dlt4j.ResourceContext;
import io.dlt4j.internal.spool.WorkFolder;
import io.dlt4j.storage.Storage;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.commons.io.IOUtils;

/** What reading a set of files holds until the run has read everything: clients, pipes and local copies. Thread-safe. */
final class Scratch implements AutoCloseable {
    private final ResourceContext context;
    private final Access access;
    private final Map<String, Storage> buckets = new ConcurrentHashMap<>();
    private final Queue<Closeable> open = new ConcurrentLinkedQueue<>();

    private Scratch(ResourceContext context, Access access) {
        this.context = context;
        this.access = access;
    }

    static Scratch of(ResourceContext context, Access access) {
        return context.shared(access, Scratch.class, () -> new Scratch(context, access));
    }

    Access access() {
        return access;
    }

    Storage bucket(String name) {
        return buckets.computeIfAbsent(name, unused -> hold(Storage.onS3("s3://" + name, access.s3())));
    }

    <T extends Closeable> T hold(T resource) {
        open.add(resource);
        return resource;
    }

    /** The file's bytes on disk and unpacked, for a format that is not read once from start to end. */
    Path local(DataFile file) {
        try {
            Optional<Path> seekable = file.seekable();
            if (seekable.isPresent()) {
                return seekable.get();
            }
            Path copy = context.temporaryFile();
            try (InputStream bytes = file.open();
                    OutputStream unpacked = WorkFolder.output(copy)) {
                bytes.transferTo(unpacked);
            }
            return copy;
        } catch (IOException e) {
            throw DataFile.unreadable(file.label(), e);
        }
    }

    @Override
    public void close() throws IOException {
        IOUtils.close(open.toArray(Closeable[]::new));
    }
}
