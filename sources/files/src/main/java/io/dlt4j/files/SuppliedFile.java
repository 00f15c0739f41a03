package io.dlt4j.files;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/** A file whose bytes the caller has, which is both a location and its only file. */
record SuppliedFile(String label, FileSet.Bytes bytes) implements Location, DataFile {
    @Override
    public List<DataFile> files(Scratch scratch) {
        return List.of(this);
    }

    @Override
    public String name() {
        return FileNames.stem(label);
    }

    @Override
    public InputStream open() throws IOException {
        return Compression.unpack(bytes.open(), label);
    }
}
