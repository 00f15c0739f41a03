package io.dlt4j.internal.naming;

import io.dlt4j.internal.cluster.Shipped;
import java.util.Collection;
import java.util.HashSet;
import java.util.Set;

/** The names in use among one table's columns, or one dataset's tables, without regard to letter case. */
public final class Namespace implements Shipped {
    private final Names names;
    private final Set<String> taken = new HashSet<>();

    public Namespace(Names names, Collection<String> taken) {
        this.names = names;
        taken.forEach(this::take);
    }

    /** Takes a name, and says whether it was free. */
    public boolean take(String name) {
        return taken.add(Names.folded(name));
    }

    /** Takes the first that is free of {@code full}, {@code full_2}, {@code full_3} and so on. */
    public String takeLike(String full) {
        for (int ordinal = 1; ; ordinal++) {
            String name = names.shortened(ordinal == 1 ? full : full + "_" + ordinal);
            if (!names.isReserved(name) && take(name)) {
                return name;
            }
        }
    }
}
