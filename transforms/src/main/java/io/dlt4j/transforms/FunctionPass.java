package io.dlt4j.transforms;

import static java.util.Objects.requireNonNull;

import io.dlt4j.DltException;
import io.dlt4j.internal.batch.Arena;
import io.dlt4j.internal.batch.Batch;
import io.dlt4j.internal.batch.Rows;
import io.dlt4j.internal.batch.ValueType;
import io.dlt4j.internal.transform.Transform;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;

/**
 * Gives each batch to a Java function. A batch whose source has a schema goes at once. Others wait for the last, or for
 * a checkpoint, so that the function sees the same columns and types in all of them.
 */
final class FunctionPass implements Transform.Pass {
    private final Transform.Context context;
    private final List<Wish> wishes;
    private final BiFunction<RecordBatch, FlatLayout, Batch> function;

    FunctionPass(
            Transform.Context context, List<String> optional, BiFunction<RecordBatch, FlatLayout, Batch> function) {
        this.context = context;
        this.wishes = Wish.anyOf(optional);
        this.function = function;
    }

    /** Calls a user's function, and explains what it throws. */
    static <T> T call(UnaryOperator<T> function, T argument) {
        try {
            return requireNonNull(function.apply(argument), "It returned null.");
        } catch (DltException e) {
            throw e;
        } catch (RuntimeException e) {
            throw new DltException(
                    DltException.Kind.SOURCE_FAILED,
                    "The function threw " + e + ".",
                    "Mend the cause and run again.",
                    e);
        }
    }

    @Override
    public Optional<Batch> apply(Batch batch, Arena arena) {
        return isTyped(batch.rows())
                ? Optional.of(apply(batch, Survey.of(action -> action.accept(batch), wishes, context), arena))
                : Optional.empty();
    }

    @Override
    public void release(Transform.Held held) {
        FlatLayout layout = Survey.of(WholeStream.lender(held), wishes, context);
        for (int index = 0; index < held.size(); index++) {
            try (Arena arena = new Arena(held.allocator())) {
                held.replace(index, apply(held.read(index, arena), layout, arena), arena);
            }
        }
    }

    @Override
    public void close() {}

    private static boolean isTyped(Rows rows) {
        return rows.declared()
                && rows.columns().stream()
                        .allMatch(column -> column.declared() && column.type().form() == ValueType.Form.NATIVE)
                && rows.lists().stream().allMatch(FunctionPass::isTyped);
    }

    private Batch apply(Batch batch, FlatLayout layout, Arena arena) {
        try {
            return function.apply(RecordBatch.of(batch, layout, arena), layout);
        } catch (DltException e) {
            throw batch.count() == 0 ? e : e.after("At or after " + batch.place(0) + ":");
        }
    }
}
