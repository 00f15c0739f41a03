package io.dlt4j.files;

import com.fasterxml.jackson.databind.JsonNode;
import io.dlt4j.DltException;
import io.dlt4j.Partition;
import io.dlt4j.Resource;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Files to load: a file, the matches of a glob, standard input, or several of those in turn. Immutable. Each run finds
 * the files anew, and fails if a location has none. A file compressed with gzip is unpacked as it is read.
 */
public final class FileSet {
    private final List<Location> locations;

    private FileSet(List<Location> locations) {
        this.locations = locations;
    }

    /** A file or a glob. A relative one starts from the working folder. */
    public static FileSet at(String location) {
        return at(location, Path.of(""));
    }

    /**
     * A file or a glob, whose matches are read in the order of their paths. A glob may hold {@code *}, {@code ?}, {@code
     * [a-z]}, <code>{a,b}</code>, and {@code **} for any number of folders.
     *
     * @param folder where a relative location starts
     * @throws DltException if the location is of a kind that cannot be read
     */
    public static FileSet at(String location, Path folder) {
        return new FileSet(List.of(Location.of(location, folder)));
    }

    /** The standard input of this process, which the run that reads it closes. */
    public static FileSet standardInput() {
        return new FileSet(List.of(new StandardInput()));
    }

    /** These files and then the others. A path that is in both is read once. */
    public FileSet and(FileSet others) {
        return new FileSet(
                Stream.concat(locations.stream(), others.locations.stream()).toList());
    }

    /** What the files are called, such as {@code orders} for {@code exports/orders-*.jsonl}, if they agree. */
    public Optional<String> name() {
        List<String> names = locations.stream().map(Location::name).distinct().toList();
        return names.size() == 1 ? Optional.of(names.get(0)).filter(name -> !name.isEmpty()) : Optional.empty();
    }

    /** The files' records, each file in the format that its extension says. With no known extension, it is JSON. */
    public Resource<Object> resource(String name) {
        return resource(name, file -> Format.of(file).partitions(file));
    }

    /** The files' records as JSON or JSON Lines, whatever their extensions. */
    public Resource<JsonNode> json(String name) {
        return resource(name, Format.JSON);
    }

    private <T> Resource<T> resource(String name, Format<T> format) {
        return Resource.partitioned(name, context -> {
            List<Partition<? extends T>> partitions = new ArrayList<>();
            for (DataFile file : files()) {
                partitions.addAll(format.partitions(file));
            }
            return partitions;
        });
    }

    private Set<DataFile> files() throws IOException {
        Set<DataFile> files = new LinkedHashSet<>();
        for (Location location : locations) {
            files.addAll(location.files());
        }
        return files;
    }
}
