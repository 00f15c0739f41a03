package io.dlt4j.internal.resource;

/** A resource that a run loads: where its records come from, and how they are stored. */
public record Job(Flow flow, Hints hints) {
    public String name() {
        return flow.name();
    }
}
