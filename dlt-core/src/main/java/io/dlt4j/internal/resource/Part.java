package io.dlt4j.internal.resource;

import java.util.Optional;

/**
 * A partition.
 *
 * @param key what it is called in a checkpoint, if one can record it
 * @param ticket by which its source opens it on another machine, if it has one
 */
public record Part(Input input, Optional<Key> key, Optional<Object> ticket) {
    /**
     * The same for the same partition in every run.
     *
     * @param version changes whenever the records do. Without one, they may change unnoticed
     */
    public record Key(String name, Optional<String> version) {}

    public Part(Input input) {
        this(input, Optional.empty(), Optional.empty());
    }

    public boolean isPaged() {
        return input instanceof Input.Pages;
    }

    public boolean hasVersion() {
        return key.flatMap(Key::version).isPresent();
    }
}
