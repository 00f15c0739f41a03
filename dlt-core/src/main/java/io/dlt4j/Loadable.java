package io.dlt4j;

import java.util.List;

/** What a pipeline runs: a {@link Resource}, a {@link Source} of several, or those of a cluster. */
public sealed interface Loadable permits Resource, Source, Distributed {
    List<Resource<?>> resources();
}
