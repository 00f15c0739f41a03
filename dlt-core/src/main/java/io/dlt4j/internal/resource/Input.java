package io.dlt4j.internal.resource;

import io.dlt4j.Partition;
import io.dlt4j.schema.KeyPath;
import java.io.InputStream;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;

/** A partition's data, in one of the forms that can be decoded. */
public sealed interface Input {
    Origin origin();

    /** Java objects. */
    record Records(String name, Callable<? extends Stream<?>> records) implements Input {
        @Override
        public Origin origin() {
            return Origin.named(name);
        }
    }

    /** Java objects in pages, between which reading can stop and go on. */
    record Pages(String name, Partition.PageSource<?> source) implements Input {
        @Override
        public Origin origin() {
            return Origin.named(name);
        }
    }

    /** JSON text, and the keys that lead from each of its documents to the records. */
    record JsonBytes(Origin origin, Callable<? extends InputStream> bytes, KeyPath records) implements Input {}

    /** Another input, each of whose records gets this text under this key. */
    record Tagged(Input input, String key, String text) implements Input {
        @Override
        public Origin origin() {
            return input.origin();
        }
    }

    /** A reader of Arrow batches. */
    record ArrowBatches(String name, long recordsBefore, Partition.ArrowSource source) implements Input {
        @Override
        public Origin origin() {
            return Origin.named(name);
        }
    }

    /** Arrow batches that someone else owns. */
    record ArrowInMemory(String name, List<VectorSchemaRoot> batches, DictionaryProvider dictionaries)
            implements Input {
        @Override
        public Origin origin() {
            return Origin.named(name);
        }
    }
}
