package io.dlt4j.rest;

import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A value in or around a body, and the keys that lead to it.
 *
 * @param words the keys in lower case and without punctuation, as in "nextpage"
 */
record Entry(List<String> keys, List<String> words, Outline value) {
    private static final Pattern PUNCTUATION = Pattern.compile("[^\\p{L}\\p{N}]");

    private static final Pattern ABOUT_THE_ANSWER = Pattern.compile("meta(data)?|paging|pagination|pageinfo");

    /** APIs put neither their records nor their paging deeper. */
    private static final int DEEPEST = 6;

    /** What a body holds in its objects, without looking into those that are things of their own. */
    static List<Entry> within(Outline body) {
        return within(body, List.of());
    }

    /** The same, and what is in any object on the way to the records, which may say how they are paged. */
    static List<Entry> within(Outline body, List<String> recordKeys) {
        int deepest = Math.max(DEEPEST, recordKeys.size() + 1);
        return new Entry(List.of(), List.of(), body)
                .contents(entry -> entry.leadsTo(recordKeys)
                        || (entry.keys.size() < deepest && (!isThing(entry.value) || entry.is(ABOUT_THE_ANSWER))))
                .toList();
    }

    /** What a body holds in all its objects. */
    static List<Entry> everywhere(Outline body) {
        return new Entry(List.of(), List.of(), body)
                .contents(entry -> entry.keys.size() < 2 * DEEPEST)
                .toList();
    }

    static String wordOf(String key) {
        return PUNCTUATION.matcher(key.toLowerCase(Locale.ROOT)).replaceAll("");
    }

    /** Whether an object has an id, which a wrapper seldom has, and does not state a page's place in a total. */
    static boolean isThing(Outline value) {
        Predicate<String> has = value.members()::containsKey;
        return Stream.of("id", "Id", "ID", "_id", "uuid").anyMatch(has)
                && !(Stream.of("total", "count").anyMatch(has) && statesPosition(value));
    }

    /** Whether an object says where a page starts, or how long it may be. */
    static boolean statesPosition(Outline value) {
        return value.members().entrySet().stream()
                .filter(member -> member.getValue() instanceof Outline.Single)
                .map(member -> wordOf(member.getKey()))
                .anyMatch(word -> Sign.POSITION.isCalled(word) || Sign.PAGE_SIZE.isCalled(word));
    }

    /** Whether only a paged answer would have it. */
    boolean speaksOfPages() {
        return is(Sign.NEXT, Sign.MORE, Sign.TOTAL, Sign.TOTAL_PAGES)
                || (isCount() && outerWord().startsWith("pagin"));
    }

    /** The same, or a record might have it too. */
    boolean maySpeakOfPages() {
        return speaksOfPages()
                || is(Sign.CURSOR)
                || (is(Sign.LAST) && text().matches("true|false"))
                || (isCount() && (isAtTop() || Sign.PAGING.isCalled(outerWord())));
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

    boolean is(Sign... signs) {
        return Stream.of(signs).anyMatch(sign -> sign.isCalled(word()));
    }

    List<String> outerKeys() {
        return keys.subList(0, keys.size() - 1);
    }

    /** Whether it is an object around what is at these keys. */
    boolean leadsTo(List<String> others) {
        return keys.size() < others.size() && Collections.indexOfSubList(others, keys) == 0;
    }

    boolean isAtTop() {
        return keys.size() == 1;
    }

    /** A single value as text. Null, an object and a list have none. */
    String text() {
        return value instanceof Outline.Single single ? single.value().asText("") : "";
    }

    private boolean isCount() {
        return is(Sign.LOOSE_TOTAL, Sign.LOOSE_PAGES) && text().matches("\\d+");
    }

    private Stream<Entry> contents(Predicate<Entry> opened) {
        return value.members().entrySet().stream().flatMap(member -> {
            Entry inner =
                    new Entry(with(keys, member.getKey()), with(words, wordOf(member.getKey())), member.getValue());
            return inner.value instanceof Outline.Members && opened.test(inner)
                    ? Stream.concat(Stream.of(inner), inner.contents(opened))
                    : Stream.of(inner);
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
