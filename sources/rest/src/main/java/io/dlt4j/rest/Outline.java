package io.dlt4j.rest;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import io.dlt4j.internal.Json;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.LongConsumer;

/** The shape of a JSON value, with its lists left unread: each is only a count and a range of bytes. */
sealed interface Outline {
    record Single(JsonNode value) implements Outline {}

    record Members(Map<String, Outline> members, long start, long end) implements Outline {}

    /** A list, or a run of values as in JSON Lines. */
    record Items(long count, boolean ofObjects, long start, long end) implements Outline {}

    /** Reads the value at which the parser stands, and tells {@code kept} how many bytes it holds on to. */
    static Outline read(JsonParser parser, LongConsumer kept) throws IOException {
        long start = parser.currentTokenLocation().getByteOffset();
        if (parser.isExpectedStartObjectToken()) {
            Map<String, Outline> members = new LinkedHashMap<>();
            for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
                parser.nextToken();
                kept.accept(key.length());
                members.put(key, read(parser, kept));
            }
            return new Members(members, start, parser.currentLocation().getByteOffset());
        } else if (parser.isExpectedStartArrayToken()) {
            long count = 0;
            boolean ofObjects = true;
            for (; parser.nextToken() != JsonToken.END_ARRAY; count++) {
                ofObjects &= parser.isExpectedStartObjectToken();
                parser.skipChildren();
            }
            return new Items(count, ofObjects, start, parser.currentLocation().getByteOffset());
        }
        kept.accept(parser.getTextLength());
        return new Single(Json.MAPPER.readTree(parser));
    }

    default Map<String, Outline> members() {
        return Map.of();
    }

    /** What is at keys that are known to be there. */
    default Outline at(List<String> keys) {
        Outline found = this;
        for (String key : keys) {
            found = Objects.requireNonNull(found.members().get(key));
        }
        return found;
    }

    default boolean isNull() {
        return this instanceof Single single && single.value().isNull();
    }
}
