package io.dlt4j.internal;

import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Tells the random keys in a URL's path from names that are made of words and dates. */
public final class UrlKeys {
    private static final Pattern UUID = Pattern.compile("\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
    private static final Pattern LONG_WORD = Pattern.compile("[\\w+=-]{12,}");
    private static final Pattern PIECE = Pattern.compile("\\p{Alnum}{4,}");

    /** As in 20240131T101500Z, 2024Q1Q2 and 2024v2. */
    private static final Pattern DATED =
            Pattern.compile("(?i)(?<=\\d\\d)T\\d{2,9}Z?(?!\\p{Alnum})|(?<=\\d\\d)(?:[QHMWV]\\d\\d?)+(?!\\p{Alnum})");

    /** Frequent in a key, while a piece of a name has one at most, as sales2024 does. */
    private static final Pattern BREAK = Pattern.compile("\\d(?=[a-zA-Z])|[a-zA-Z](?=\\d)|[a-z](?=[A-Z](?![a-z]{3}))");

    private static final int FEWEST_FURTHER_BREAKS = 2;

    private UrlKeys() {}

    /** The parts of a path, or of a segment of one, that may be keys. */
    public static Stream<String> in(String path) {
        return Stream.concat(
                found(UUID, path),
                found(LONG_WORD, UUID.matcher(path).replaceAll("/")).filter(UrlKeys::isRandom));
    }

    /** With stars for each key. */
    public static String hide(String path) {
        return in(path).reduce(path, (shown, key) -> shown.replace(key, "***"));
    }

    /** What may name a table: {@code part-00000} for {@code part-00000-KEY-c000}, and nothing for a key alone. */
    public static String beforeKey(String name) {
        return hide(name).replaceFirst("(?s)[^\\p{L}\\d]?\\*{3}.*", "");
    }

    /** Without the letters that belong to dates, which would make it look more random than it is. */
    public static String undated(String text) {
        return DATED.matcher(text).replaceAll("");
    }

    private static boolean isRandom(String word) {
        return found(PIECE, undated(word))
                        .mapToLong(piece -> Math.max(0, found(BREAK, piece).count() - 1))
                        .sum()
                >= FEWEST_FURTHER_BREAKS;
    }

    private static Stream<String> found(Pattern pattern, String text) {
        return pattern.matcher(text).results().map(MatchResult::group);
    }
}
