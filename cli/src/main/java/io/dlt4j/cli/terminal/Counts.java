package io.dlt4j.cli.terminal;

import java.util.Locale;

/** Counts as a person reads them, whatever the locale. */
public final class Counts {
    private Counts() {}

    /** As in "1 row" and "1,024 rows". */
    public static String of(long count, String noun) {
        return String.format(Locale.ROOT, "%,d %s%s", count, noun, count == 1 ? "" : "s");
    }
}
