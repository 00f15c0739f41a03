package io.dlt4j.expression;

import java.util.stream.Stream;

/** True, false or NULL. A filter keeps the rows where it is true. */
public final class BoolValue extends TypedValue<Boolean, BoolValue> {
    BoolValue(Node node) {
        super(node);
    }

    public BoolValue and(BoolValue other) {
        return chain(Operations.AND, other);
    }

    public BoolValue or(BoolValue other) {
        return chain(Operations.OR, other);
    }

    public BoolValue not() {
        return with(Operations.NOT.call(this));
    }

    /** The aggregate that is true if any row is, and NULL for no rows. */
    public BoolValue any() {
        return max();
    }

    /** The aggregate that is true if no row is false, and NULL for no rows. */
    public BoolValue all() {
        return min();
    }

    @Override
    BoolValue with(Node node) {
        return new BoolValue(node);
    }

    /** A run of one operator is one call, so that a condition built in a loop neither nests nor needs parentheses. */
    private BoolValue chain(Operation operator, BoolValue other) {
        return with(operator.callWith(Stream.of(node(), other.node())
                .flatMap(node -> node instanceof Node.Call call && call.operation() == operator
                        ? call.arguments().stream()
                        : Stream.of(node))
                .toList()));
    }
}
