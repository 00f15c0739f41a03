package io.dlt4j.files;

import io.dlt4j.DltException;
import io.dlt4j.Partition;
import io.dlt4j.ResourceContext;
import io.dlt4j.files.table.Tables;
import io.dlt4j.schema.KeyPath;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Turns one run's files into partitions, in their order, each file by its format. */
record Partitioning(FileOptions options, Scratch scratch, ResourceContext context) {
    private record Known(DataFile file, FileFormat format) {}

    /** What a checkpoint knows a file by. */
    private record Stamp(String identity, String version) {}

    List<Partition<?>> of(Collection<DataFile> files) throws IOException {
        Iterator<Optional<Stamp>> stamps = stamps(files).iterator();
        List<Known> known = files.stream().map(this::identify).toList();
        Map<Known, Tables.Input> tabular = new LinkedHashMap<>();
        known.stream()
                .filter(each -> each.format() == FileFormat.CSV || each.format() == FileFormat.EXCEL)
                .forEach(each -> tabular.put(each, input(each.file(), each.format())));
        var tables = Tables.partitions(List.copyOf(tabular.values()), options.tables(), context);
        List<Partition<?>> partitions = new ArrayList<>();
        for (Known each : known) {
            DataFile file = each.file();
            List<? extends Partition<?>> parts = switch (each.format()) {
                case JSON, JSONL -> JsonFiles.partitions(file, each.format(), options.records());
                case CSV, EXCEL -> tables.getOrDefault(tabular.get(each), List.of());
                case PARQUET -> parquet(file);
                case ARROW -> List.of(ArrowFiles.partition(file, scratch));
            };
            for (Partition<?> part : keyed(parts, stamps.next())) {
                partitions.add(named(part, file));
            }
        }
        return partitions;
    }

    /** With the column for the file's name, if one is wanted. */
    Partition<?> named(Partition<?> part, DataFile file) {
        return options.nameColumn().isPresent() ? part.with(options.nameColumn().get(), file.name()) : part;
    }

    FileFormat formatOf(DataFile file) {
        return identify(file).format();
    }

    Tables.Input input(DataFile file, FileFormat format) {
        return new Tables.Input(
                file.label(),
                format == FileFormat.EXCEL,
                FileNames.isPart(file.label()),
                new LocalCopy(file, format, scratch));
    }

    static void requireParquet(DataFile file) {
        try {
            Class.forName("io.dlt4j.embedded.EmbeddedDuckDb", false, Partitioning.class.getClassLoader());
        } catch (ClassNotFoundException e) {
            throw new DltException(
                    DltException.Kind.INVALID_CONFIGURATION,
                    "Cannot read " + file.label() + " without embedded DuckDB, which decodes Parquet.",
                    "Add the dependency io.dlt4j:dlt4j-embedded.");
        }
    }

    /** Taken before any file is read, so that a change meanwhile shows. */
    private List<Optional<Stamp>> stamps(Collection<DataFile> files) throws IOException {
        List<Optional<Stamp>> stamps = new ArrayList<>();
        for (DataFile file : files) {
            Optional<String> version = context.finishedPartitions().isPresent() ? file.version() : Optional.empty();
            stamps.add(version.map(known -> new Stamp(file.identity(), known)));
        }
        return stamps;
    }

    /** The number of parts is in the version, since other options may cut the same file otherwise. */
    private static List<? extends Partition<?>> keyed(List<? extends Partition<?>> parts, Optional<Stamp> stamp) {
        return stamp.isEmpty()
                ? parts
                : IntStream.range(0, parts.size())
                        .mapToObj(index -> parts.get(index)
                                .withKey(
                                        (index == 0 ? "" : "part " + (index + 1) + " of ")
                                                + stamp.get().identity(),
                                        stamp.get().version() + " in " + parts.size()))
                        .toList();
    }

    private Known identify(DataFile file) {
        Known known = options.format()
                .or(() -> FileFormat.ofExtension(FileNames.extension(file.label())))
                .map(format -> new Known(file, format))
                .orElseGet(() -> peek(file));
        if (!known.format().isJson() && !options.records().equals(KeyPath.EMPTY)) {
            throw new DltException(
                    DltException.Kind.INVALID_CONFIGURATION,
                    "Cannot look for records at \"" + options.records() + "\" in " + file.label() + ", which is "
                            + known.format() + ".",
                    "Leave the path out: it is for JSON.");
        }
        for (String option : options.tables().given()) {
            if (!known.format().takes(option)) {
                throw new DltException(
                        DltException.Kind.INVALID_CONFIGURATION,
                        "The option " + option + " does not apply to " + file.label() + ", which is " + known.format()
                                + ".",
                        "Leave it out, or load the files that it is meant for by themselves.");
            }
        }
        return known;
    }

    /**
     * A pipe is left open and is read on from there. Any other file is fetched, so that no connection has to wait; but
     * checkpoints promise a bounded disk and a cluster's driver reads no bulk data, so for those it is opened again when
     * its turn comes.
     */
    private Known peek(DataFile file) {
        try {
            if (file.isPipe()) {
                BufferedInputStream bytes = scratch.hold(new BufferedInputStream(file.open()));
                return new Known(
                        new PeekedFile(file, () -> bytes, Optional.empty()),
                        Signature.peek(file.label(), bytes).format());
            } else if (context.executors().isPresent()
                    || (context.finishedPartitions().isPresent()
                            && file.version().isPresent())) {
                try (BufferedInputStream bytes = new BufferedInputStream(file.open())) {
                    return new Known(file, Signature.peek(file.label(), bytes).format());
                }
            }
            Path local = scratch.local(file);
            return new Known(
                    new PeekedFile(file, () -> Files.newInputStream(local), Optional.of(local)),
                    Signature.of(file.label(), local).format());
        } catch (IOException e) {
            throw DataFile.unreadable(file.label(), e);
        }
    }

    private List<Partition<Map<String, Object>>> parquet(DataFile file) throws IOException {
        requireParquet(file);
        return ParquetFiles.ranges(file, context).stream()
                .map(range -> ParquetFiles.partition(file, range, scratch, context))
                .toList();
    }
}
