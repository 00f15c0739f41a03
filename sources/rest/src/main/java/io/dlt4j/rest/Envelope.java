package io.dlt4j.rest;

import com.fasterxml.jackson.databind.node.TextNode;
import io.dlt4j.internal.Spelling;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.BooleanUtils;

/** What a page's headers and the wrapper around its records evidently say of other pages, by the names that APIs use. */
final class Envelope {
    private static final Pattern ADDRESS = Pattern.compile("href|url|uri|link");
    private static final Pattern HEADER_PREFIX = Pattern.compile("(?i)^(x-)?(wp-|ms-|pagination-)?");
    private static final Pattern URL = Pattern.compile("(?is)(https?://|[/?]|[\\w./-]+\\?\\w).*");
    private static final Pattern RANGE = Pattern.compile("(?:(?!bytes)\\w+[ =])?(?:\\d+-\\d+|\\*)/(\\d+)");
    private static final Set<String> NOTHING = Set.of("", "0", "-1", "false", "null");

    private final Document document;
    private final Wrapper wrapper;
    private final List<Entry> entries = new ArrayList<>();

    /** A number that a page states, and where. It is certain unless APIs also use its name for something else. */
    record Figure(long value, String source, boolean certain) {
        String beyond(long records) {
            return source + " is " + value + ", and the records so far are " + records;
        }
    }

    Envelope(Document document, Optional<JsonPath> records) {
        this.document = document;
        this.wrapper = Wrapper.of(document, records);
        wrapper.entries().forEach(entries::add);
        for (String name : document.reply().headers().names()) {
            String word = Entry.wordOf(HEADER_PREFIX.matcher(name).replaceFirst(""));
            String value = document.reply().header(name).orElse("");
            Matcher range = RANGE.matcher(value);
            boolean counts = word.equals("contentrange") && range.matches();
            entries.add(new Entry(
                    List.of(name),
                    List.of(counts ? "totalcount" : word),
                    new Outline.Single(TextNode.valueOf(counts ? range.group(1) : value))));
        }
    }

    Optional<String> nextUrl() {
        return Links.find(document.reply(), "next")
                .or(() -> entries.stream()
                        .filter(entry ->
                                entry.is(Sign.NEXT) || (entry.is(ADDRESS) && Sign.NEXT.isCalled(entry.outerWord())))
                        .map(Entry::text)
                        .filter(URL.asMatchPredicate())
                        .findFirst())
                .or(this::listedNextUrl);
    }

    Optional<Boolean> hasMore() {
        return flags(Sign.MORE, Sign.LAST).map(Envelope::saysMore).reduce(Boolean::logicalOr);
    }

    Optional<Figure> total() {
        Predicate<Entry> certain = entry -> entry.is(Sign.TOTAL)
                || (entry.word().equals("value") && entry.outerWord().equals("total"));
        return figure(certain, entry -> entry.is(Sign.LOOSE_TOTAL) || wrapper.countsRecords(entry));
    }

    Optional<Figure> totalPages() {
        return figure(
                entry -> entry.is(Sign.TOTAL_PAGES, Sign.LOOSE_PAGES)
                        && !(entry.word().equals("pagecount") && total().isPresent()),
                entry -> false);
    }

    /** What shows that records are still to come after so many pages and records. */
    Optional<String> signOfMore(long pages, long records) {
        return promise()
                .or(() -> total().filter(total -> total.value() > records).map(total -> total.beyond(records)))
                .or(() -> totalPages()
                        .filter(total -> total.value() > pages)
                        .map(total -> total.source() + " is " + total.value()));
    }

    /** What says outright that there is a next page. */
    Optional<String> promise() {
        if (hasMore().isPresent()) {
            return firstSayingMore(flags(Sign.MORE, Sign.LAST));
        }
        return Links.find(document.reply(), "next")
                .map(unused -> "a Link header names a next page")
                .or(() -> firstWithValue(entry -> entry.is(Sign.NEXT)))
                .or(() -> firstSayingMore(flags(Sign.CUT, Sign.DONE)))
                .or(() -> numbers(entry -> entry.is(Sign.REMAINING))
                        .filter(entry -> holdsAnything(entry.value()))
                        .map(Envelope::stated)
                        .findFirst());
    }

    /** What leaves open whether a first page of this size is all: a cursor, or its being full. */
    Optional<String> doubt(long size) {
        boolean settled = hasMore().isPresent()
                || total().filter(total -> total.certain() && total.value() == size)
                        .isPresent()
                || entries.stream().anyMatch(entry -> entry.is(Sign.NEXT) && !holdsAnything(entry.value()));
        if (settled || size == 0) {
            return Optional.empty();
        }
        return firstWithValue(Envelope::isCursor)
                .or(() -> numbers(entry ->
                                entry.is(Sign.PAGE_SIZE) && entry.text().equals(Long.toString(size)))
                        .filter(unused -> total().isEmpty() && totalPages().isEmpty())
                        .map(entry -> stated(entry) + ", and the page is full")
                        .findFirst());
    }

    /** A value whose path differs from this one by a slip of the hand. A usual name is none, as "next" is not for "text". */
    Optional<String> spelledLike(String path) {
        String word = Entry.wordOf(path);
        if (Sign.NEXT.isCalled(word) || Sign.CURSOR.isCalled(word)) {
            return Optional.empty();
        }
        return firstWithValue(entry -> entry.value() instanceof Outline.Single
                && Spelling.isSlip(word, Entry.wordOf(String.join("", entry.keys()))));
    }

    /** Meta's APIs have {@code paging.cursors} on every page, and a link beside it if there is another. */
    private static boolean isCursor(Entry entry) {
        return (entry.is(Sign.CURSOR) && !entry.words().equals(List.of("paging", "cursors", "after")))
                || (entry.word().equals("offset") && !entry.text().matches("\\d*"));
    }

    /** A number is a flag only under a name that cannot be a page's or a count's. */
    private Stream<Entry> flags(Sign... signs) {
        return entries.stream()
                .filter(entry -> entry.text().matches("(?i)true|false")
                        || (entry.text().matches("(?i)[01]|yes|no")
                                && entry.word().startsWith("has")))
                .filter(entry -> entry.is(signs) && wrapper.isNearRecords(entry));
    }

    private static boolean saysMore(Entry flag) {
        return flag.is(Sign.MORE, Sign.CUT) == BooleanUtils.toBoolean(flag.text());
    }

    private static Optional<String> firstSayingMore(Stream<Entry> flags) {
        return flags.filter(Envelope::saysMore).map(Envelope::stated).findFirst();
    }

    private static String stated(Entry entry) {
        return entry + " is " + entry.text();
    }

    private Optional<String> firstWithValue(Predicate<Entry> named) {
        return entries.stream()
                .filter(entry -> named.test(entry) && holdsAnything(entry.value()))
                .map(entry -> entry + " has a value")
                .findFirst();
    }

    /** The greatest, since a wrapper may count both its own records and all of them. */
    private Optional<Figure> figure(Predicate<Entry> certain, Predicate<Entry> loose) {
        return numbers(certain.or(loose))
                .map(entry -> new Figure(Long.parseLong(entry.text()), entry.toString(), certain.test(entry)))
                .max(Comparator.comparingLong(Figure::value).thenComparing(Figure::certain));
    }

    private Stream<Entry> numbers(Predicate<Entry> named) {
        return entries.stream()
                .filter(entry ->
                        named.test(entry) && entry.text().matches("\\d{1,18}") && wrapper.isNearRecords(entry));
    }

    /** As in {@code "links": [{"rel": "next", "href": "…"}]}. */
    private Optional<String> listedNextUrl() {
        return entries.stream()
                .filter(entry ->
                        entry.value() instanceof Outline.Items && entry.word().matches("links?"))
                .flatMap(entry -> document.records(JsonPath.of(entry.keys())))
                .filter(link -> link.path("rel").asText().equals("next")
                        || link.path("relation").asText().equals("next"))
                .map(link -> link.path("href").asText(link.path("url").asText()))
                .filter(url -> !url.isEmpty())
                .findFirst();
    }

    static boolean holdsAnything(Outline value) {
        if (value instanceof Outline.Single single) {
            return !NOTHING.contains(single.value().asText());
        }
        return value instanceof Outline.Items list
                ? list.count() > 0
                : value.members().values().stream().anyMatch(Envelope::holdsAnything);
    }
}
