package io.dlt4j.transforms.stage;

import io.dlt4j.schema.Layout;
import java.util.List;

/** A schema, or something in one, as the engine's catalog lists it. */
record Item(String schema, String kind, String name) {
    static Item of(List<String> row) {
        return new Item(row.get(0), row.get(1), row.get(2));
    }

    boolean isSchema() {
        return kind.equals("schema");
    }

    boolean isIndex() {
        return kind.equals("index");
    }

    boolean hasRows() {
        return kind.equals("table") || kind.endsWith("view");
    }

    /** Whether what it gives can change while it stays the same. */
    boolean isComputed() {
        return kind.equals("view") || kind.equals("function");
    }

    boolean isBookkeeping() {
        return name.startsWith(Layout.PREFIX);
    }

    String path() {
        return schema + "." + name;
    }

    /** What a stage records of it. */
    String label() {
        return kind + " " + name;
    }

    @Override
    public String toString() {
        return "the " + kind + " " + path();
    }
}
