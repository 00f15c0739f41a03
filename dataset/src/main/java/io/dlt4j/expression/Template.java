package io.dlt4j.expression;

import io.dlt4j.DltException;
import io.dlt4j.schema.DataType;
import java.util.List;

/** Writes the SQL for one use of an {@link Operation}. Most are a pattern: see {@link Use#fill}. */
@FunctionalInterface
public interface Template {
    String sql(Use use);

    static Template of(String pattern) {
        return use -> use.fill(pattern);
    }

    /** One use of an operation, in one dialect. */
    interface Use {
        /**
         * Puts the arguments into a pattern, in parentheses where they need them.
         *
         * <ul>
         *   <li><code>{0}</code> is the first argument, and <code>{1..}</code> all from the second on, with commas.
         *   <li><code>{type}</code> is the dialect's name for the result's type.
         *   <li><code>{clauses}</code> is an aggregate's {@code FILTER} and {@code OVER}. It is the end, if not given.
         * </ul>
         */
        String fill(String pattern);

        /** The arguments, for their types and constant values. */
        List<Node> arguments();

        DataType type();

        /** Text as a constant of the dialect. */
        String text(String text);

        /** Whether the operation is worked out over a window. */
        boolean isWindowed();

        /** The error for a use that the engine cannot do, with words such as "over a window" that say which. */
        DltException unsupported(String which);

        default DataType typeOf(int argument) {
            return arguments().get(argument).type();
        }

        /** The value of an argument that must be a constant. */
        default Object constant(int argument) {
            if (arguments().get(argument) instanceof Node.Literal literal && literal.value() != null) {
                return literal.value();
            }
            throw unsupported("unless argument " + (argument + 1) + " is a constant");
        }
    }
}
