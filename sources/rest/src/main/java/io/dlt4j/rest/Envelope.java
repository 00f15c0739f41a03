package io.dlt4j.rest;

import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What a page's headers and the wrapper around its records evidently say of other pages, by the names that APIs use. */
final class Envelope {
    static final Pattern TOTAL = Pattern.compile("total(count|items|results|records|elements|size|entries|rows|hits)?"
            + "|(odata|record|item)?count|numfound|numbermatched|nbhits|resultsizeestimate");

    /** Totals that some APIs use for the records on this page, and a record for a sum of money. */
    private static final Pattern LOOSE_TOTAL = Pattern.compile("total|(record|item)?count");

    private static final Pattern TOTAL_PAGES = Pattern.compile("(total|num|nb|numberof)?pages|lastpage");
    private static final Pattern PAGE_COUNT = Pattern.compile("pagecount");
    private static final Pattern MORE = Pattern.compile(
            "has(more|next)(pages?|results|items|records|data)?|more(results|records|items|itemsincollection)?"
                    + "|istruncated|exceededtransferlimit");
    private static final Pattern LAST = Pattern.compile("(is)?last(page)?|endofstream");
    private static final Pattern NEXT = Pattern.compile(
            "(odata)?next(page|records)?(url|uri|link|href|path|cursor|token|offset|marker|key|number|id|start)?");
    private static final Pattern ADDRESS = Pattern.compile("href|url|uri|link");
    private static final Pattern CURSOR = Pattern.compile("(end|after)?cursor|after|continuation(token)?|continue"
            + "|(page|pagination)token|scrollid|marker|bookmark|lastevaluatedkey");
    private static final Pattern PAGING = Pattern.compile(".*(meta|pag[ei]|info|links|cursor).*|total");
    private static final Pattern HEADER_PREFIX = Pattern.compile("(?i)^(x-)?(wp-|ms-|pagination-)?");
    private static final Pattern URL = Pattern.compile("(?is)(https?://|[/?]|[\\w./-]+\\?\\w).*");
    private static final Pattern RANGE = Pattern.compile("(?:(?!bytes)\\w+[ =])?(?:\\d+-\\d+|\\*)/(\\d+)");
    private static final Set<String> NOTHING = Set.of("", "0", "-1", "false", "null");

    private final Document document;
    private final List<String> recordKeys;
    private final List<Entry> entries = new ArrayList<>();

    /** A number that a page states, and where. It is certain unless APIs also use its name for something else. */
    record Figure(long value, String source, boolean certain) {}

    Envelope(Document document, Optional<JsonPath> records) {
        this.document = document;
        this.recordKeys = records.map(JsonPath::leadingKeys).orElse(List.of());
        List<Entry> all = Entry.within(document.outline(), recordKeys);
        boolean thing = Entry.isThing(document.outline())
                || all.stream().anyMatch(entry -> entry.leadsTo(recordKeys) && Entry.isThing(entry.value()));
        boolean whole = records.isPresent() && recordKeys.isEmpty();
        all.stream()
                .filter(entry -> whole
                        ? !thing && (entry.is(NEXT) || entry.is(MORE))
                        : records.isEmpty() || Collections.indexOfSubList(entry.keys(), recordKeys) != 0)
                .filter(entry -> !thing || !entry.is(LOOSE_TOTAL))
                .forEach(entries::add);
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

    /** Whether a key is one that only a paged answer would have. */
    static boolean speaksOfPages(Entry entry) {
        return entry.is(NEXT)
                || entry.is(MORE)
                || (!entry.is(LOOSE_TOTAL) && entry.is(TOTAL))
                || (entry.is(TOTAL_PAGES) && !entry.word().equals("pages"));
    }

    /** The same, or one that a record might have too. */
    static boolean maySpeakOfPages(Entry entry) {
        boolean counts =
                (entry.is(TOTAL) || entry.is(TOTAL_PAGES)) && entry.text().matches("\\d+");
        return speaksOfPages(entry)
                || entry.is(CURSOR)
                || (counts
                        && (entry.isAtTop() || PAGING.matcher(entry.outerWord()).matches()));
    }

    /** Whether a wrapper reports a failure, as GraphQL and others do with the status 200. */
    boolean reportsFailure() {
        boolean isRecord = Entry.isThing(document.outline());
        return document.outline().members().entrySet().stream().anyMatch(member -> switch (member.getKey()) {
            case "error", "errors" ->
                !isRecord && !recordKeys.contains(member.getKey()) && holdsAnything(member.getValue());
            case "ok", "success" -> !isRecord && member.getValue().equals(new Outline.Single(BooleanNode.FALSE));
            case "status" -> !isRecord && member.getValue().equals(new Outline.Single(TextNode.valueOf("error")));
            default -> false;
        });
    }

    Optional<String> nextUrl() {
        return Links.find(document.reply(), "next")
                .or(() -> entries.stream()
                        .filter(entry -> entry.is(NEXT)
                                || (entry.is(ADDRESS)
                                        && NEXT.matcher(entry.outerWord()).matches()))
                        .map(Entry::text)
                        .filter(URL.asMatchPredicate())
                        .findFirst())
                .or(this::listedNextUrl);
    }

    Optional<Boolean> hasMore() {
        return flags().map(entry -> entry.is(MORE) == Boolean.parseBoolean(entry.text()))
                .reduce(Boolean::logicalOr);
    }

    Optional<Figure> total() {
        return figure(entry -> entry.is(TOTAL)
                || (entry.word().equals("value") && entry.outerWord().equals("total")));
    }

    Optional<Figure> totalPages() {
        return figure(entry -> entry.is(TOTAL_PAGES) || (entry.is(PAGE_COUNT) && total().isEmpty()));
    }

    /** What says outright that there is a next page. */
    Optional<String> promise() {
        if (hasMore().isPresent()) {
            return flags().filter(entry -> entry.is(MORE) == Boolean.parseBoolean(entry.text()))
                    .map(entry -> entry + " is " + entry.text())
                    .findFirst();
        }
        return Links.find(document.reply(), "next")
                .map(unused -> "a Link header names a next page")
                .or(() -> firstWithValue(entry -> entry.is(NEXT)));
    }

    /** What may be a cursor for the next page, though some APIs give one on the last page too. */
    Optional<String> cursor() {
        return firstWithValue(entry -> entry.is(CURSOR)
                        || (entry.word().equals("offset") && !entry.text().matches("\\d*")))
                .filter(unused -> hasMore().isEmpty());
    }

    private Stream<Entry> flags() {
        return entries.stream()
                .filter(entry ->
                        entry.text().equalsIgnoreCase("true") || entry.text().equalsIgnoreCase("false"))
                .filter(entry -> entry.is(MORE) || entry.is(LAST))
                .filter(this::isNearRecords);
    }

    private Optional<String> firstWithValue(Predicate<Entry> named) {
        return entries.stream()
                .filter(entry -> named.test(entry) && holdsAnything(entry.value()))
                .map(entry -> entry + " has a value")
                .findFirst();
    }

    /** The greatest, since a wrapper may count both its own records and all of them. */
    private Optional<Figure> figure(Predicate<Entry> named) {
        return entries.stream()
                .filter(entry -> named.test(entry) && entry.text().matches("\\d{1,18}") && isNearRecords(entry))
                .map(entry -> new Figure(Long.parseLong(entry.text()), entry.toString(), !entry.is(LOOSE_TOTAL)))
                .max(Comparator.comparingLong(Figure::value));
    }

    /** Whether it is beside the records or in an object about paging, and not in statistics or another list's wrapper. */
    private boolean isNearRecords(Entry entry) {
        return IntStream.range(0, entry.keys().size() - 1)
                .allMatch(level -> (level < recordKeys.size()
                                && recordKeys.get(level).equals(entry.keys().get(level)))
                        || PAGING.matcher(entry.words().get(level)).matches());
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

    private static boolean holdsAnything(Outline value) {
        if (value instanceof Outline.Single single) {
            return !NOTHING.contains(single.value().asText());
        }
        return value instanceof Outline.Items list
                ? list.count() > 0
                : value.members().values().stream().anyMatch(Envelope::holdsAnything);
    }
}
