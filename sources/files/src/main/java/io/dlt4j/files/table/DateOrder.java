package io.dlt4j.files.table;

import java.util.Locale;

/** What {@code 01/02/2024} means. */
public enum DateOrder {
    /** The first of February. */
    DAY_FIRST,
    /** The second of January. */
    MONTH_FIRST;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
