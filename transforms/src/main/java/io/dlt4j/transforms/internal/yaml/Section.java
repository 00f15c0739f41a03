package io.dlt4j.transforms.internal.yaml;

import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;

/** A mapping all of whose keys are known. */
public record Section(Value whole, Map<String, Value> entries) {
    public Optional<Value> optional(String key) {
        return Optional.ofNullable(entries.get(key));
    }

    public Value required(String key) {
        return optional(key).orElseThrow(() -> whole.error(whole.name() + " needs the key \"" + key + "\"."));
    }

    /** Starts to change {@code target} by the keys that are present. */
    public <T> Changes<T> change(T target) {
        return new Changes<>(this, target);
    }

    /** An object, as the keys so far have made it. */
    public record Changes<T>(Section section, T result) {
        public Changes<T> on(String key, BiFunction<T, Value, T> change) {
            return section.optional(key)
                    .map(value -> section.change(value.checking(() -> change.apply(result, value))))
                    .orElse(this);
        }
    }
}
