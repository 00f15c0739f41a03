package io.dlt4j.internal.resource;

import java.util.Optional;

/** A partition: its data and, if a checkpoint can record it, what it is called there. */
public record Part(Input input, Optional<Key> key) {
    /**
     * The same for the same partition in every run.
     *
     * @param version changes whenever the records do. Without one, they may change unnoticed
     */
    public record Key(String name, Optional<String> version) {}

    public Part(Input input) {
        this(input, Optional.empty());
    }

    public boolean isPaged() {
        return input instanceof Input.Pages;
    }

    public boolean hasVersion() {
        return key.flatMap(Key::version).isPresent();
    }
}
