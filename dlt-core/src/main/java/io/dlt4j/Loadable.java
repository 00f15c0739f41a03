package io.dlt4j;

import java.util.List;

/** What a pipeline runs: a {@link Resource}, or a {@link Source} of several. */
public sealed interface Loadable permits Resource, Source {
    List<Resource<?>> resources();
}
