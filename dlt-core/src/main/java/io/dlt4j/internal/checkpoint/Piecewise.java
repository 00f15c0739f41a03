package io.dlt4j.internal.checkpoint;

import io.dlt4j.DltException;
import io.dlt4j.Partition;
import io.dlt4j.internal.batch.Arena;
import io.dlt4j.internal.batch.Batch;
import io.dlt4j.internal.naming.Names;
import io.dlt4j.internal.transform.Transform;
import java.util.Optional;
import org.apache.arrow.memory.BufferAllocator;

/** A transform that ends at each checkpoint and starts anew, which only one that treats each record by itself can. */
public record Piecewise(Transform transform) implements Transform {
    @Override
    public Pass start(Context context) {
        Pass pass = transform.start(context);
        return new Pass() {
            @Override
            public Optional<Batch> apply(Batch batch, Arena arena) {
                return pass.apply(batch, arena);
            }

            @Override
            public void finish(Held held) {
                pass.finish(new InPlace(held));
            }

            @Override
            public void close() {
                pass.close();
            }
        };
    }

    @Override
    public Optional<Partition.ArrowSource> pushedInto(Partition.ArrowSource source, String resource, Names names) {
        return Optional.empty();
    }

    /** Rows that take the place of no held batch were made from all of them. */
    private record InPlace(Held held) implements Held {
        @Override
        public int size() {
            return held.size();
        }

        @Override
        public BufferAllocator allocator() {
            return held.allocator();
        }

        @Override
        public Batch read(int index, Arena arena) {
            return held.read(index, arena);
        }

        @Override
        public void replace(int index, Batch batch, Arena arena) {
            held.replace(index, batch, arena);
        }

        @Override
        public void append(Batch batch, Arena arena) {
            throw new DltException(
                    DltException.Kind.INVALID_HINTS,
                    "SQL, a sort or an aggregate needs all the records at once, and checkpoints would give it a part at a time.",
                    "Load the records as they are and transform them in the destination, or leave out the checkpoints.");
        }
    }
}
