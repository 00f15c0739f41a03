package io.dlt4j.cli;

import io.dlt4j.internal.ArrowMemory;
import io.dlt4j.internal.Json;
import io.dlt4j.internal.batch.Arena;
import io.dlt4j.internal.batch.RowIds;
import io.dlt4j.internal.batch.VectorBuilder;
import io.dlt4j.internal.spool.Manifest;
import io.dlt4j.schema.DataType;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.types.pojo.Schema;
import org.slf4j.ILoggerFactory;
import org.slf4j.LoggerFactory;

/**
 * Starts the libraries of a load on a second core while the first reads the command line. Together they take longer to
 * start than a small load takes.
 */
final class Warmup {
    private static final CompletableFuture<ILoggerFactory> LOGGING = new CompletableFuture<>();
    private static final List<Callable<?>> STEPS = List.of(
            () -> Class.forName(Json.class.getName()),
            () -> Class.forName(Schema.class.getName()),
            // SLF4J complains if one thread logs while another sets it up.
            LOGGING::get,
            Warmup::arrowMemory,
            RowIds::random,
            () -> Json.MAPPER.writerFor(Manifest.class),
            () -> Class.forName("org.duckdb.DuckDBDriver"),
            () -> Class.forName("org.duckdb.DuckDBNative"));

    private Warmup() {}

    static void start(String... arguments) {
        if (arguments.length > 0 && List.of("load", "run").contains(arguments[0])) {
            Thread thread = new Thread(Warmup::run, "dlt4j-warm-up");
            thread.setDaemon(true);
            thread.start();
            LOGGING.complete(LoggerFactory.getILoggerFactory());
        }
    }

    private static void run() {
        try {
            for (Callable<?> step : STEPS) {
                step.call();
            }
        } catch (Exception | LinkageError e) {
            // The load meets the same failure if it needs that library, and reports it.
        }
    }

    private static Object arrowMemory() {
        try (BufferAllocator allocator = ArrowMemory.open();
                Arena arena = new Arena(allocator)) {
            return VectorBuilder.longs(DataType.BIGINT, 1, row -> row, arena);
        }
    }
}
