package io.dlt4j.expression;

import io.dlt4j.schema.DataType;

/**
 * A column as an engine describes it.
 *
 * @param foreign whether the engine holds it in a type that dlt4j lacks, such as a UUID or an array, so that it must be
 *     converted to {@code type} before use
 * @param measured whether the engine sets its digits no bound, so that {@code type} is sure to hold only the values that
 *     it had when it was described. Such a decimal has the greatest precision
 */
public record SourceColumn(String name, DataType type, boolean foreign, boolean measured) {
    public SourceColumn(String name, DataType type, boolean foreign) {
        this(name, type, foreign, false);
    }
}
