package io.dlt4j.files;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Optional;
import org.apache.commons.io.function.IOSupplier;

/** A file whose first bytes were looked at to tell its format, and which is not fetched again for the rest. */
record PeekedFile(DataFile file, IOSupplier<InputStream> bytes, Optional<Path> seekable) implements DataFile {
    @Override
    public String label() {
        return file.label();
    }

    @Override
    public String name() {
        return file.name();
    }

    @Override
    public InputStream open() throws IOException {
        return bytes.get();
    }
}
