package io.dlt4j.expression;

import io.dlt4j.schema.DataType;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The cause of a refusal that other columns in the first table would have avoided. It is how the columns of an
 * expression are found where the rows have no schema yet.
 */
public final class ColumnWish extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final transient Optional<String> missing;
    private final transient List<Column> retyped;

    private ColumnWish(Optional<String> missing, List<Column> retyped) {
        super(missing.orElseGet(retyped::toString), null, false, false);
        this.missing = missing;
        this.retyped = retyped;
    }

    static ColumnWish forColumn(String name) {
        return new ColumnWish(Optional.of(name), List.of());
    }

    /** Either value could have had the other's type. */
    static ColumnWish forAlike(Node one, Node other) {
        return new ColumnWish(
                Optional.empty(),
                Stream.concat(typed(one, other.type()), typed(other, one.type()))
                        .toList());
    }

    static ColumnWish forType(Node node, DataType type) {
        return new ColumnWish(Optional.empty(), typed(node, type).toList());
    }

    /** The column that was asked for and is not there. */
    public Optional<String> missing() {
        return missing;
    }

    /** Columns under their first names, any one of which would do with this type. */
    public List<Column> retyped() {
        return retyped;
    }

    private static Stream<Column> typed(Node node, DataType type) {
        if (node instanceof Node.Named named) {
            return typed(named.value(), type);
        }
        return node instanceof Node.Reference reference
                ? reference.attribute().lineage().reduce((later, earlier) -> earlier).stream()
                        .map(first -> new Column(first.name(), type))
                : Stream.empty();
    }
}
