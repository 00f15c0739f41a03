package io.dlt4j.files;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** A file on disk, or a named pipe. */
record LocalFile(Path path) implements DataFile {
    @Override
    public String label() {
        return path.toString();
    }

    @Override
    public InputStream open() throws IOException {
        return Compression.unpack(InterruptibleInput.of(new FileInputStream(path.toFile())), label());
    }

    @Override
    public Optional<Path> seekable() throws IOException {
        if (!Files.isRegularFile(path)) {
            return Optional.empty();
        }
        try (InputStream bytes = new FileInputStream(path.toFile())) {
            return Compression.isPacked(bytes) ? Optional.empty() : Optional.of(path);
        }
    }
}
