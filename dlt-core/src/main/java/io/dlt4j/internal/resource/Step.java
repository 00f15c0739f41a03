package io.dlt4j.internal.resource;

import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;

/** An operation on single records. */
public sealed interface Step {
    /** Turns a record into none, one or several. */
    record Expand(BiConsumer<Object, Consumer<Object>> expansion) implements Step {}

    /** Lets so many records through. */
    record Limit(long records) implements Step {}

    /** Chooses the table for a record, and for those that are made from it. */
    record Route(Function<Object, String> table) implements Step {}
}
