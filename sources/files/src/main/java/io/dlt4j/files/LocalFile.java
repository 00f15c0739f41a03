package io.dlt4j.files;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** A file on disk, or a named pipe. */
record LocalFile(Path path, String name) implements DataFile {
    @Override
    public String label() {
        return path.toString();
    }

    @Override
    public String identity() {
        return path.toAbsolutePath().normalize().toString();
    }

    @Override
    public Optional<String> version() throws IOException {
        return isPipe() ? Optional.empty() : Optional.of(Files.size(path) + " " + Files.getLastModifiedTime(path));
    }

    @Override
    public InputStream open() throws IOException {
        return Compression.unpack(InterruptibleInput.of(new FileInputStream(path.toFile())), label());
    }

    @Override
    public Optional<Address> address() throws IOException {
        return version().map(version -> new Address.OnDisk(path.toAbsolutePath(), name, version));
    }

    @Override
    public boolean isPipe() {
        return !Files.isRegularFile(path);
    }

    @Override
    public Optional<Path> seekable() throws IOException {
        if (isPipe()) {
            return Optional.empty();
        }
        try (InputStream bytes = new FileInputStream(path.toFile())) {
            return Compression.isPacked(bytes) ? Optional.empty() : Optional.of(path);
        }
    }
}
