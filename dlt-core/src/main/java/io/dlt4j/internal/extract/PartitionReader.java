package io.dlt4j.internal.extract;

import io.dlt4j.internal.decode.ArrowRecords;
import io.dlt4j.internal.decode.BatchBuilder;
import io.dlt4j.internal.decode.JsonStream;
import io.dlt4j.internal.resource.Input;
import io.dlt4j.internal.resource.Origin;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.jspecify.annotations.Nullable;

/** Opens one partition and reads it to the end, in bulk if nothing needs its records one at a time. */
final class PartitionReader {
    private final Worker worker;
    private final Stage stage;
    private final Input input;
    private final Intake intake;
    private long records;
    private long place;

    PartitionReader(Worker worker, Stage stage, Input input, int partition) {
        this.worker = worker;
        this.stage = stage;
        this.input = input;
        this.intake = new Intake(worker, stage, input.origin(), partition);
    }

    void read() {
        try {
            intake.drain(this::readAll);
        } catch (Exception | OutOfMemoryError e) {
            String progress = records == 0
                    ? "at the start of " + input.origin().name()
                    : "at or after " + input.origin().describe(place);
            throw Extraction.failure(stage, progress, e);
        }
    }

    private long readAll() throws Exception {
        if (input instanceof Input.Records objects) {
            try (Stream<?> stream = objects.records().call()) {
                stream.sequential().forEachOrdered(this::accept);
            }
        } else if (input instanceof Input.JsonBytes json) {
            try (InputStream bytes = json.bytes().call();
                    JsonStream stream = new JsonStream(
                            bytes, json.origin(), worker.extraction().limits())) {
                readJson(stream);
            }
        } else if (input instanceof Input.ArrowBatches arrow) {
            try (ArrowReader reader = arrow.source().open(worker.allocator())) {
                readArrow(reader);
            }
        } else if (input instanceof Input.ArrowInMemory memory) {
            memory.batches().forEach(batch -> accept(batch, memory.dictionaries()));
        }
        return records;
    }

    private void readJson(JsonStream stream) {
        Outlet direct = intake.direct().orElse(null);
        Consumer<BatchBuilder> decoder = stream::decode;
        while (stream.next()) {
            records++;
            place = stream.place();
            if (direct == null) {
                worker.checkRunning();
                intake.accept(stream.tree(), place);
            } else {
                direct.add(null, decoder);
            }
        }
    }

    private void readArrow(ArrowReader reader) throws IOException {
        while (reader.loadNextBatch()) {
            if (reader.getVectorSchemaRoot().getRowCount() > 0) {
                accept(reader.getVectorSchemaRoot(), reader);
            }
        }
        if (records == 0) {
            try (VectorSchemaRoot empty =
                    VectorSchemaRoot.create(reader.getVectorSchemaRoot().getSchema(), worker.allocator())) {
                accept(empty, reader);
            }
        }
    }

    private void accept(VectorSchemaRoot batch, DictionaryProvider dictionaries) {
        Optional<Outlet> direct = intake.direct();
        if (direct.isPresent()) {
            direct.get().add(batch, dictionaries, records);
            records += batch.getRowCount();
            place = Origin.record(records);
        } else {
            ArrowRecords.forEach(batch, dictionaries, this::accept);
        }
    }

    private void accept(@Nullable Object record) {
        worker.checkRunning();
        place = Origin.record(++records);
        intake.accept(record, place);
    }
}
