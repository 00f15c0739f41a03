package io.dlt4j.filesystem;

import java.util.Optional;
import java.util.stream.Stream;

/** A format and its compression, as the end of a file's name tells them. Parquet compresses itself. */
record Encoding(FileFormat format, boolean gzip) {
    static final Encoding BOOKKEEPING = new Encoding(FileFormat.JSONL, false);

    Encoding {
        gzip &= format != FileFormat.PARQUET;
    }

    static Optional<Encoding> of(String key) {
        return Stream.of(FileFormat.values())
                .map(format -> new Encoding(format, key.endsWith(".gz")))
                .filter(encoding -> key.endsWith(encoding.suffix()))
                .findFirst();
    }

    String suffix() {
        return "." + format + (gzip ? ".gz" : "");
    }
}
