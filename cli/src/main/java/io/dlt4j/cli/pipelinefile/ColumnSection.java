package io.dlt4j.cli.pipelinefile;

import io.dlt4j.schema.ColumnHint;
import io.dlt4j.schema.DataType;
import io.dlt4j.schema.SortOrder;
import io.dlt4j.transforms.internal.yaml.Section;
import io.dlt4j.transforms.internal.yaml.Value;
import java.util.List;

/** Reads the entries of {@code columns}. */
final class ColumnSection {
    private ColumnSection() {}

    static ColumnHint[] readAll(Value columns) {
        return columns.entries().values().stream().map(ColumnSection::read).toArray(ColumnHint[]::new);
    }

    /** A type by its word alone, or with its details. */
    static DataType type(Value type) {
        if (!type.isMapping()) {
            return type.word(DataType.Kind.class).standard();
        }
        Section section = type.section("data_type", "precision", "scale", "timezone");
        return type.checking(() -> type(section.required("data_type").word(DataType.Kind.class), section));
    }

    private static ColumnHint read(Value column) {
        Section section =
                column.section("data_type", "precision", "scale", "timezone", "nullable", "hard_delete", "dedup_sort");
        if (List.of("precision", "scale", "timezone").stream().anyMatch(section.entries()::containsKey)) {
            section.required("data_type");
        }
        return section.change(ColumnHint.of(column.name()))
                .on("data_type", (hint, value) -> hint.withType(type(value.word(DataType.Kind.class), section)))
                .on("nullable", (hint, value) -> hint.withNullable(value.bool()))
                .on("hard_delete", (hint, value) -> value.bool() ? hint.withHardDelete() : hint)
                .on("dedup_sort", (hint, value) -> hint.withDedupSort(value.word(SortOrder.class)))
                .result();
    }

    private static DataType type(DataType.Kind kind, Section column) {
        DataType standard = kind.standard();
        if (kind == DataType.Kind.DECIMAL && column.optional("precision").isPresent()) {
            // SQL would take the missing scale for 0, and dlt for 9.
            column.required("scale");
        }
        return new DataType(
                kind,
                column.optional("precision").map(Value::integer).orElse(standard.precision()),
                column.optional("scale").map(Value::integer).orElse(standard.scale()),
                column.optional("timezone").map(Value::bool).orElse(standard.zoned()));
    }
}
