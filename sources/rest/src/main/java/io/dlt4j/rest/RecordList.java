package io.dlt4j.rest;

import io.dlt4j.internal.Spelling;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds the records in a body that nobody has described. Where it cannot tell, the whole body is one record. */
final class RecordList {
    static final Pattern USUAL = Pattern.compile("data|results?|records|value|hits|edges|features|docs|payload");
    static final Pattern ALSO_IN_RECORDS = Pattern.compile(
            "items|values|entries|rows|content|elements|nodes|objects|documents|list|resources|collection");
    static final Pattern BESIDE_THE_RECORDS = Pattern.compile(
            "links?|errors?|warnings?|included|includes|meta|metadata|facets|aggregations|pagination|paging|sort");
    private static final Pattern OF_A_WRAPPER = Pattern.compile(
            "(total|next|prev|has|num|page|per|max|odata|request|api).*|.*(count|cursor|token|page|total|estimate)"
                    + "|limit|offset|skip|start(at)?|size|more|first|last|self|href|url|kind|etag|object|type|ok|success"
                    + "|status|code|message|version|took|timestamp|generated(at)?|errors?|links?|meta(data)?|pagination|paging");

    private static final Pattern EXCUSE = Pattern.compile("message|code|status");

    private RecordList() {}

    /** Empty for a wrapper that holds no list, which is how many APIs say that there are no records. */
    static Optional<JsonPath> find(Document document, Set<String> endpointWords) {
        Outline body = document.outline();
        if (!(body instanceof Outline.Members)) {
            document.onlyItem().ifPresent(item -> HiddenPages.refuseInOnlyItem(document, item));
            return Optional.of(
                    Wrapper.Pair.of(document).map(Wrapper.Pair::records).orElse(JsonPath.ROOT));
        }
        List<Entry> entries = Entry.within(body);
        List<Entry> lists = entries.stream()
                .filter(entry -> entry.value() instanceof Outline.Items)
                .filter(entry -> endpointWords.contains(entry.word())
                        || entry.words().stream().noneMatch(BESIDE_THE_RECORDS.asMatchPredicate()))
                .toList();
        ToLongFunction<Entry> valuesBeside = valuesBeside(entries);
        boolean thing = Entry.isThing(body);
        boolean paged = Links.find(document.reply(), "next").isPresent()
                || entries.stream().anyMatch(thing ? Entry::speaksOfPages : Entry::maySpeakOfPages);
        List<Entry> candidates = thing && !paged ? List.of() : likeliest(lists, valuesBeside, endpointWords, paged);
        if (candidates.size() == 1 && (!thing || isWrappedBy(candidates.get(0), valuesBeside, endpointWords))) {
            return Optional.of(JsonPath.of(candidates.get(0).keys()));
        } else if (!candidates.isEmpty()
                && paged
                && (!thing || Links.find(document.reply(), "next").isPresent())) {
            throw HiddenPages.inDoubt(
                    document, candidates.stream().map(Entry::toString).collect(Collectors.joining(" or ")));
        }
        HiddenPages.refuseInRecord(document);
        return lists.isEmpty() && saysNone(entries, endpointWords) ? Optional.empty() : Optional.of(JsonPath.ROOT);
    }

    /** Whether an object that has an id is only there for a list all the same. */
    private static boolean isWrappedBy(Entry list, ToLongFunction<Entry> valuesBeside, Set<String> endpointWords) {
        return valuesBeside.applyAsLong(list) <= 1 || (list.isAtTop() && endpointWords.contains(list.word()));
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
            List<Entry> lists, ToLongFunction<Entry> valuesBeside, Set<String> endpointWords, boolean paged) {
        Stream<Predicate<Entry>> tests = Stream.of(
                list -> endpointWords.contains(list.word()),
                list -> list.is(USUAL) || (list.is(ALSO_IN_RECORDS) && (paged || valuesBeside.applyAsLong(list) <= 1)),
                list -> ((Outline.Items) list.value()).ofObjects() && (paged || valuesBeside.applyAsLong(list) == 0),
                list -> paged);
        return tests.map(test -> lists.stream().filter(test).toList())
                .filter(found -> !found.isEmpty())
                .findFirst()
                .orElse(List.of());
    }

    /** Counts the values that would be dropped from the objects around a list, if it were the records. */
    private static ToLongFunction<Entry> valuesBeside(List<Entry> entries) {
        Map<List<String>, Set<String>> values = entries.stream()
                .filter(entry -> !entry.is(BESIDE_THE_RECORDS) && !wraps(entry))
                .collect(Collectors.groupingBy(
                        Entry::outerKeys,
                        Collectors.mapping(
                                entry -> entry.keys().get(entry.keys().size() - 1), Collectors.toSet())));
        return list -> IntStream.range(0, list.keys().size())
                .mapToLong(level -> {
                    Set<String> keys = values.getOrDefault(list.keys().subList(0, level), Set.of());
                    return keys.size() - (keys.contains(list.keys().get(level)) ? 1L : 0L);
                })
                .sum();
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
