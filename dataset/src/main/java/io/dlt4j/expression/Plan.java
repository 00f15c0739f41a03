package io.dlt4j.expression;

import java.util.List;
import java.util.Optional;

/** A table in the expression tree. Its values name the columns of its input by position, and have been checked. */
public sealed interface Plan {
    List<Column> columns();

    /**
     * Where stored tables are.
     *
     * @param destination tells destinations apart
     * @param namespace the names that go before a table's own, such as that of its schema
     */
    record Home(String destination, List<String> namespace) {}

    /** Rows that the engine describes. */
    sealed interface Source extends Plan {
        List<SourceColumn> described();

        @Override
        default List<Column> columns() {
            return described().stream()
                    .map(column -> new Column(column.name(), column.type()))
                    .toList();
        }
    }

    /** A table or view. One without a home is unbound: whoever compiles it says what its name stands for. */
    record Scan(Optional<Home> home, String table, List<SourceColumn> described) implements Source {}

    /** The result of a SQL query, whose unqualified names are the tables of its home. */
    record Query(Home home, Sql sql, List<SourceColumn> described) implements Source {}

    /** One value for each column. */
    record Project(Plan input, List<Node> values, List<Column> columns) implements Plan {}

    /** One row for each group, with the keys and then the values. Without keys, always one row. */
    record Aggregate(Plan input, List<Node> keys, List<Node> values, List<Column> columns) implements Plan {}

    /** An operation that leaves the columns as they are. */
    sealed interface OnRows extends Plan {
        Plan input();

        @Override
        default List<Column> columns() {
            return input().columns();
        }
    }

    /** Keeps the rows for which the condition is true. */
    record Filter(Plan input, Node condition) implements OnRows {}

    /** Sorts the rows, by the first key foremost. */
    record Order(Plan input, List<Node.Sort> keys) implements OnRows {}

    /** Skips {@code offset} rows and keeps {@code rows}, which is {@code Long.MAX_VALUE} for all. */
    record Slice(Plan input, long offset, long rows) implements OnRows {}

    /** Keeps one of each set of equal rows. */
    record Distinct(Plan input) implements OnRows {}

    /** The columns of both sides. Only a cross join has no condition. */
    record Join(Join.Kind kind, Plan left, Plan right, Optional<Node> condition, List<Column> columns) implements Plan {
        /** Which rows without a partner are kept. */
        public enum Kind {
            INNER,
            LEFT,
            RIGHT,
            FULL,
            CROSS
        }
    }

    /** A set operation on two tables with the same columns. */
    record Combine(Combine.Kind kind, Plan left, Plan right) implements Plan {
        /** All but {@code UNION_ALL} give distinct rows. */
        public enum Kind {
            UNION,
            UNION_ALL,
            INTERSECT,
            EXCEPT
        }

        @Override
        public List<Column> columns() {
            return left.columns();
        }
    }
}
