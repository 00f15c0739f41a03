package io.dlt4j.clickhouse;

import static java.util.stream.Collectors.joining;

import io.dlt4j.internal.SqlName;
import java.util.Collection;

/** Names and strings in ClickHouse's SQL, where a backslash escapes in both. */
final class Syntax {
    private Syntax() {}

    static String quote(String name) {
        return SqlName.quote(name.replace("\\", "\\\\"));
    }

    static String quote(String database, String table) {
        return quote(database) + "." + quote(table);
    }

    static String text(String text) {
        return "'" + text.replace("\\", "\\\\").replace("'", "''").replace("\0", "\\0") + "'";
    }

    /** The right side of an IN. */
    static String texts(Collection<String> texts) {
        return texts.stream().map(Syntax::text).collect(joining(", ", "(", ")"));
    }
}
