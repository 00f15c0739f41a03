package io.dlt4j.rest;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A value in or around a body, and the keys that lead to it.
 *
 * @param words the keys in lower case and without punctuation, as in "nextpage"
 */
record Entry(List<String> keys, List<String> words, Outline value) {
    private static final Pattern PUNCTUATION = Pattern.compile("[^\\p{L}\\p{N}]");

    /** APIs put neither their records nor their paging deeper. */
    private static final int DEEPEST = 6;

    /** What a body holds in its objects, without looking into those that are things of their own. */
    static List<Entry> within(Outline body) {
        return new Entry(List.of(), List.of(), body).contents().toList();
    }

    static String wordOf(String key) {
        return PUNCTUATION.matcher(key.toLowerCase(Locale.ROOT)).replaceAll("");
    }

    /** Whether an object has an id, which a wrapper seldom has. */
    static boolean isThing(Outline value) {
        return Stream.of("id", "Id", "ID", "_id", "uuid").anyMatch(value.members()::containsKey);
    }

    String word() {
        return words.get(words.size() - 1);
    }

    /** The word of the object that it is in, or nothing at the top. */
    String outerWord() {
        return isAtTop() ? "" : words.get(words.size() - 2);
    }

    boolean is(Pattern names) {
        return names.matcher(word()).matches();
    }

    boolean isAtTop() {
        return keys.size() == 1;
    }

    /** A single value as text. Null, an object and a list have none. */
    String text() {
        return value instanceof Outline.Single single ? single.value().asText("") : "";
    }

    private Stream<Entry> contents() {
        return value.members().entrySet().stream().flatMap(member -> {
            Entry inner =
                    new Entry(with(keys, member.getKey()), with(words, wordOf(member.getKey())), member.getValue());
            boolean closed = isThing(inner.value) || inner.keys.size() == DEEPEST;
            return closed ? Stream.of(inner) : Stream.concat(Stream.of(inner), inner.contents());
        });
    }

    private static List<String> with(List<String> list, String last) {
        return Stream.concat(list.stream(), Stream.of(last)).toList();
    }

    @Override
    public String toString() {
        return "\"" + String.join(".", keys) + "\"";
    }
}
