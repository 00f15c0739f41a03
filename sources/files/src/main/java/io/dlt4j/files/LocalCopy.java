package io.dlt4j.files;

import io.dlt4j.files.table.Tables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A file's bytes on disk and unpacked. If that takes a copy, it is made when asked for, and always at one path. */
final class LocalCopy implements Tables.Local {
    private final DataFile file;
    private final FileFormat format;
    private final Scratch scratch;
    private @Nullable Path path;
    private boolean released;

    LocalCopy(DataFile file, FileFormat format, Scratch scratch) {
        this.file = file;
        this.format = format;
        this.scratch = scratch;
    }

    @Override
    public synchronized Path get() throws IOException {
        if (path == null) {
            path = scratch.local(file);
            Signature.of(file.label(), path).require(format);
        } else if (released) {
            Files.move(scratch.local(file), path);
            released = false;
        }
        return path;
    }

    @Override
    public synchronized void release() throws IOException {
        if (path != null && file.seekable().isEmpty()) {
            Files.deleteIfExists(path);
            released = true;
        }
    }
}
