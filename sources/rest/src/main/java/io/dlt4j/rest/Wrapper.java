package io.dlt4j.rest;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What a body holds around its records.
 *
 * @param recordKeys where the records are in {@code root}; none if they are the whole of it, or elsewhere
 * @param isRecord whether {@code root} is itself what is loaded
 */
record Wrapper(Outline root, List<String> recordKeys, boolean isRecord) {
    /** The lists that an object with an id holds only if it is a wrapper. */
    private static final Pattern RESULTS = Pattern.compile("data|results?|records|hits");

    /** Keeps the time linear where an object has a figure under each of very many keys. */
    private static final int MOST_KEYS_ABOUT_PAGING = 64;

    static Wrapper of(Document document, Optional<JsonPath> records) {
        Optional<JsonPath> inOnlyItem = records.filter(path -> path.steps().indexOf(new JsonPath.Index(0)) == 0
                        && document.onlyItem().isPresent())
                .map(path -> path.after(1))
                .filter(path -> !path.leadingKeys().isEmpty());
        if (inOnlyItem.isPresent()) {
            return new Wrapper(
                    document.onlyItem().orElseThrow(), inOnlyItem.get().leadingKeys(), false);
        }
        List<String> keys = records.map(JsonPath::leadingKeys).orElse(List.of());
        return Pair.of(document)
                .filter(pair -> records.filter(path -> !path.isAllKeys()).isPresent())
                .map(pair -> new Wrapper(pair.paging(), List.of(), false))
                .orElseGet(() -> new Wrapper(document.outline(), keys, records.isPresent() && keys.isEmpty()));
    }

    /** A body that is a list of two: the records, and their paging or their number. */
    record Pair(JsonPath records, Outline paging) {
        static Optional<Pair> of(Document document) {
            List<Outline> two = document.twoUnlikeItems();
            return two.isEmpty()
                    ? Optional.empty()
                    : of(1, two.get(1), two.get(0)).or(() -> of(0, two.get(0), two.get(1)));
        }

        private static Optional<Pair> of(int index, Outline records, Outline other) {
            boolean counts =
                    other instanceof Outline.Single single && single.value().isIntegralNumber();
            Outline paging = counts ? new Outline.Members(Map.of("total", other), 0, 0) : other;
            boolean listed = records instanceof Outline.Items list ? list.ofObjects() : records.isNull() && !counts;
            return listed
                            && !Entry.isThing(paging)
                            && Entry.within(paging).stream().anyMatch(Entry::maySpeakOfPages)
                    ? Optional.of(new Pair(JsonPath.parse("[" + index + "]"), paging))
                    : Optional.empty();
        }
    }

    /** The entries that may speak of other pages, which those of a record do not. */
    Stream<Entry> entries() {
        return Entry.within(root, recordKeys).stream()
                .filter(entry -> isRecord
                        ? !Entry.isThing(root) && entry.is(Sign.NEXT, Sign.MORE)
                        : recordKeys.isEmpty() || Collections.indexOfSubList(entry.keys(), recordKeys) != 0)
                .filter(entry -> !describesThing(entry));
    }

    /** Whether it is beside the records or in an object about paging, and not in statistics or another list's wrapper. */
    boolean isNearRecords(Entry entry) {
        List<String> outer = entry.outerKeys();
        int shared = 0;
        while (shared < Math.min(outer.size(), recordKeys.size())
                && outer.get(shared).equals(recordKeys.get(shared))) {
            shared++;
        }
        return entry.words().subList(shared, outer.size()).stream().allMatch(Sign.PAGING::isCalled)
                || (Entry.statesPosition(root.at(outer))
                        && root.at(outer.subList(0, shared + 1)).members().values().stream()
                                .limit(MOST_KEYS_ABOUT_PAGING)
                                .noneMatch(Outline.Items.class::isInstance));
    }

    /** As in {@code total_orders} or {@code order_count} beside {@code orders}. */
    boolean countsRecords(Entry entry) {
        String list = listWord();
        return !list.isEmpty()
                && List.of(
                                "total" + list,
                                "num" + list,
                                list + "total",
                                list + "count",
                                list.replaceFirst("s$", "") + "count")
                        .contains(entry.word());
    }

    /** Such as an order's total or a task's being done. */
    private boolean describesThing(Entry entry) {
        List<String> outer = entry.outerKeys();
        List<String> holder = entry.outerWord().equals("total") ? outer.subList(0, outer.size() - 1) : outer;
        return (entry.is(Sign.LOOSE_TOTAL, Sign.LOOSE_PAGES, Sign.CUT, Sign.DONE, Sign.PAGE_SIZE)
                        || entry.outerWord().equals("total")
                        || countsRecords(entry))
                && Collections.indexOfSubList(recordKeys, holder) == 0
                && Entry.isThing(root.at(holder))
                && !(holder.size() == recordKeys.size() - 1
                        && RESULTS.matcher(listWord()).matches());
    }

    private String listWord() {
        return recordKeys.isEmpty() ? "" : Entry.wordOf(recordKeys.get(recordKeys.size() - 1));
    }
}
