package io.dlt4j.internal.extract;

import io.dlt4j.internal.normalize.Profile;
import io.dlt4j.internal.resource.Settings;
import io.dlt4j.internal.spool.Chunk;
import io.dlt4j.internal.spool.LoadPackage;
import java.util.Comparator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** A load package that threads are writing to. */
record Packing(LoadPackage loadPackage, Profile profile, Queue<Chunk> chunks) {
    static Packing into(LoadPackage loadPackage, Settings settings) {
        return new Packing(
                loadPackage,
                new Profile(settings.names(), settings.destination().capabilities(), settings.limits()),
                new ConcurrentLinkedQueue<>());
    }

    List<Chunk> inSourceOrder() {
        return chunks.stream().sorted(Comparator.comparing(Chunk::order)).toList();
    }
}
