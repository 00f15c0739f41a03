package io.dlt4j.expression;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One statement with the values of its {@code ?} marks. {@code toString} leaves the values out. */
public record Sql(String text, List<@Nullable Object> parameters) {
    public Sql {
        parameters = Collections.unmodifiableList(new ArrayList<>(parameters));
    }

    /** A lone {@code null}, which Java passes in place of the array, is one NULL. */
    public static Sql of(String text, @Nullable Object @Nullable ... parameters) {
        return new Sql(text, parameters == null ? Collections.singletonList(null) : Arrays.asList(parameters));
    }

    @Override
    public String toString() {
        return text;
    }
}
