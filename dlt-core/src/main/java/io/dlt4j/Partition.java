package io.dlt4j;

import com.fasterxml.jackson.databind.JsonNode;
import io.dlt4j.internal.resource.Input;
import io.dlt4j.internal.resource.JsonFile;
import io.dlt4j.internal.resource.Origin;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;

/**
 * A part of a resource that one thread can read by itself: a file, a key range, a window of dates. Nothing is opened
 * until it is read, and the pipeline closes what it opens. The name appears in messages, so it must hold no secret.
 *
 * @param <T> the records, as {@link Resource#map} and its kin see them
 */
@SuppressWarnings("UnusedTypeParameter") // It carries the type from the factory to the resource.
public final class Partition<T> {
    private final Input input;

    private Partition(Input input) {
        this.input = input;
    }

    /** Opens Arrow batches. */
    @FunctionalInterface
    public interface ArrowSource {
        /** A new reader, whose memory may come from {@code allocator}. */
        ArrowReader open(BufferAllocator allocator) throws Exception;
    }

    /** Maps, Jackson nodes, Java records or beans. */
    public static <T> Partition<T> records(String name, Callable<? extends Stream<? extends T>> records) {
        return new Partition<>(new Input.Records(name, records));
    }

    /** JSON Lines, or any run of JSON objects and arrays of them. */
    public static Partition<JsonNode> json(String name, Callable<? extends InputStream> bytes) {
        return new Partition<>(new Input.JsonBytes(Origin.named(name), bytes));
    }

    /** An uncompressed file of what {@link #json} reads, split between records if it is large. */
    public static List<Partition<JsonNode>> jsonFile(Path file) throws IOException {
        return JsonFile.split(file).stream().map(Partition<JsonNode>::new).toList();
    }

    /** Arrow batches, which keep their types. */
    public static Partition<Map<String, Object>> arrow(String name, ArrowSource batches) {
        return new Partition<>(new Input.ArrowBatches(name, batches));
    }

    Input input() {
        return input;
    }

    @Override
    public String toString() {
        return input.origin().name();
    }
}
