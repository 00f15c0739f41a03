package io.dlt4j.files;

import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.InputStream;
import java.util.List;

/** Standard input, which is both a location and its only file. */
record StandardInput() implements Location, DataFile {
    @Override
    public List<DataFile> files(Scratch scratch) {
        return List.of(this);
    }

    @Override
    public String name() {
        return "stdin";
    }

    @Override
    public String label() {
        return "standard input";
    }

    @Override
    public InputStream open() {
        return Compression.unpack(InterruptibleInput.of(new FileInputStream(FileDescriptor.in)), label());
    }

    @Override
    public boolean isPipe() {
        return true;
    }
}
