package io.dlt4j.rest;

import io.dlt4j.DltException;
import io.dlt4j.internal.Spelling;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the records in a body that nobody has described. Where it cannot tell, the whole body is one record. */
final class RecordList {
    private static final Pattern USUAL =
            Pattern.compile("data|results?|records|value|hits|edges|features|docs|payload");
    private static final Pattern ALSO_IN_RECORDS = Pattern.compile(
            "items|values|entries|rows|content|elements|nodes|objects|documents|list|resources|collection");
    private static final Pattern BESIDE_THE_RECORDS = Pattern.compile(
            "links?|errors?|warnings?|included|includes|meta|metadata|facets|aggregations|pagination|paging|sort");
    private static final Pattern OF_A_WRAPPER = Pattern.compile(
            "(total|next|prev|has|num|page|per|max|odata|request|api).*|.*(count|cursor|token|page|total|estimate)"
                    + "|limit|offset|skip|start(at)?|size|more|first|last|self|href|url|kind|etag|object|type|ok|success"
                    + "|status|code|message|version|took|timestamp|generated(at)?|errors?|links?|meta(data)?|pagination|paging");

    private static final Pattern EXCUSE = Pattern.compile("message|code|status");

    /** Each check reads the whole outline, which may have a list under each of very many keys. */
    private static final int MOST_LISTS_CHECKED = 16;

    private RecordList() {}

    /** Empty for a wrapper that holds no list, which is how many APIs say that there are no records. */
    static Optional<JsonPath> find(Document document, Set<String> endpointWords) {
        Outline body = document.outline();
        if (!(body instanceof Outline.Members)) {
            return Optional.of(
                    Wrapper.Pair.of(document).map(Wrapper.Pair::records).orElse(JsonPath.ROOT));
        }
        List<Entry> entries = Entry.within(body);
        List<Entry> lists = entries.stream()
                .filter(entry -> entry.value() instanceof Outline.Items)
                .filter(entry -> endpointWords.contains(entry.word())
                        || entry.words().stream().noneMatch(BESIDE_THE_RECORDS.asMatchPredicate()))
                .toList();
        boolean thing = Entry.isThing(body);
        boolean paged = Links.find(document.reply(), "next").isPresent()
                || entries.stream().anyMatch(thing ? Entry::speaksOfPages : Entry::maySpeakOfPages);
        List<Entry> candidates = thing && !paged ? List.of() : likeliest(lists, entries, endpointWords, paged);
        if (candidates.size() == 1 && (!thing || isWrappedBy(candidates.get(0), entries, endpointWords))) {
            return Optional.of(JsonPath.of(candidates.get(0).keys()));
        } else if (!candidates.isEmpty()
                && paged
                && (!thing || Links.find(document.reply(), "next").isPresent())) {
            throw inDoubt(document, candidates.stream().map(Entry::toString).collect(Collectors.joining(" or ")));
        }
        requireWhole(document);
        return lists.isEmpty() && saysNone(entries, endpointWords) ? Optional.empty() : Optional.of(JsonPath.ROOT);
    }

    /** Whether an object that has an id is only there for a list all the same. */
    private static boolean isWrappedBy(Entry list, List<Entry> entries, Set<String> endpointWords) {
        return valuesBeside(list, entries) <= 1 || (list.isAtTop() && endpointWords.contains(list.word()));
    }

    /** Fails if a body that would be one record has, however deep, a list that is a part of a longer one. */
    private static void requireWhole(Document document) {
        Map<List<String>, Entry> longest = new LinkedHashMap<>();
        Entry.everywhere(document.outline()).stream()
                .filter(entry -> entry.value() instanceof Outline.Items && !entry.is(BESIDE_THE_RECORDS))
                .sorted(Comparator.comparingLong(RecordList::length).reversed())
                .forEach(list -> longest.putIfAbsent(list.outerKeys(), list));
        for (Entry list : longest.values().stream().limit(MOST_LISTS_CHECKED).toList()) {
            Envelope envelope = new Envelope(document, Optional.of(JsonPath.of(list.keys())));
            Optional<String> sign = envelope.signOfMore(1, length(list))
                    .or(() ->
                            envelope.doubt(length(list)).filter(unused -> list.is(USUAL) || list.is(ALSO_IN_RECORDS)));
            if (sign.isPresent()) {
                throw inDoubt(document, list + ", of which there seems to be more (" + sign.get() + ")");
            }
        }
    }

    private static long length(Entry list) {
        return ((Outline.Items) list.value()).count();
    }

    private static DltException inDoubt(Document document, String places) {
        return document.reply()
                .place()
                .failure(
                        "the records may be at " + places + ", or the whole answer may be one.",
                        "Say which with data_selector, which is $ for the whole.");
    }

    /** Fails unless the records that a path selects are all that the body has: a list, null, or a bare wrapper. */
    static void check(Document document, JsonPath path, long selected) {
        Optional<Outline> found = document.locate(path);
        boolean fits = found.isPresent()
                ? isNothing(found.get())
                        || (!(found.get() instanceof Outline.Single)
                                && (selected > 0
                                        || path.isAllKeys()
                                        || document.value(path).isPresent()))
                : isNothing(document.outline()) || isBareWrapper(document.outline(), path);
        if (!fits) {
            List<String> paths = Entry.within(document.outline()).stream()
                    .filter(entry -> !(entry.value() instanceof Outline.Single))
                    .map(entry -> String.join(".", entry.keys()))
                    .toList();
            throw document.reply()
                    .place()
                    .failure(
                            "it has no records at \"" + path + "\". The answer is "
                                    + document.reply().gist() + ".",
                            "Check data_selector."
                                    + (paths.isEmpty() ? "" : " " + Spelling.suggest(path.text(), paths)));
        }
    }

    private static boolean isNothing(Outline value) {
        return value.isNull() || (value instanceof Outline.Items list && list.count() == 0);
    }

    /** A message or a status in place of the records may be an excuse, so it does not count as wrapping here. */
    private static boolean isBareWrapper(Outline body, JsonPath path) {
        return body instanceof Outline.Members
                && Entry.within(body).stream()
                        .filter(Entry::isAtTop)
                        .allMatch(entry -> entry.keys()
                                        .equals(path.leadingKeys().subList(0, 1))
                                ? isBareWrapper(entry.value(), path.after(1))
                                : wraps(entry)
                                        && !(entry.is(EXCUSE) && !entry.value().isNull()));
    }

    /** The less a list's name says, the fewer values may be dropped around it, unless the answer is a page. */
    private static List<Entry> likeliest(
            List<Entry> lists, List<Entry> entries, Set<String> endpointWords, boolean paged) {
        Stream<Predicate<Entry>> tests = Stream.of(
                list -> endpointWords.contains(list.word()),
                list -> list.is(USUAL) || (list.is(ALSO_IN_RECORDS) && (paged || valuesBeside(list, entries) <= 1)),
                list -> ((Outline.Items) list.value()).ofObjects() && (paged || valuesBeside(list, entries) == 0),
                list -> paged);
        return tests.map(test -> lists.stream().filter(test).toList())
                .filter(found -> !found.isEmpty())
                .findFirst()
                .orElse(List.of());
    }

    private static long valuesBeside(Entry list, List<Entry> entries) {
        return entries.stream().filter(other -> isValueBeside(other, list)).count();
    }

    private static boolean isValueBeside(Entry other, Entry list) {
        List<String> outer = other.outerKeys();
        return Collections.indexOfSubList(list.keys(), outer) == 0
                && Collections.indexOfSubList(list.keys(), other.keys()) != 0
                && !other.is(BESIDE_THE_RECORDS)
                && !wraps(other);
    }

    private static boolean saysNone(List<Entry> entries, Set<String> endpointWords) {
        List<Entry> top = entries.stream().filter(Entry::isAtTop).toList();
        return top.stream().allMatch(RecordList::wraps)
                && (top.isEmpty()
                        || top.stream()
                                .anyMatch(entry -> entry.value().isNull()
                                        && (!entry.is(OF_A_WRAPPER) || endpointWords.contains(entry.word())))
                        || entries.stream()
                                .anyMatch(entry -> entry.is(Sign.TOTAL, Sign.LOOSE_TOTAL)
                                        && entry.text().equals("0")));
    }

    private static boolean wraps(Entry entry) {
        return entry.value().isNull()
                || entry.is(OF_A_WRAPPER)
                || (entry.value() instanceof Outline.Members object
                        && object.members().isEmpty());
    }
}
