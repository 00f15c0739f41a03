package io.dlt4j.sql;

import java.util.Optional;

/** Where rows come from, as the user said it. Its {@code toString} is for messages. */
sealed interface Relation {
    record Named(Optional<String> schema, String name) implements Relation {
        @Override
        public String toString() {
            return "the table " + schema.map(text -> text + ".").orElse("") + name;
        }
    }

    record Query(Sql sql) implements Relation {
        @Override
        public String toString() {
            return "the query";
        }
    }
}
