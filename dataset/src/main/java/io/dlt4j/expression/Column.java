package io.dlt4j.expression;

import io.dlt4j.schema.DataType;

/** The name and type of a column of a table or a result. */
public record Column(String name, DataType type) {
    @Override
    public String toString() {
        return name + " " + type;
    }
}
