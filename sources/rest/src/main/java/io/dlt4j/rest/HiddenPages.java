package io.dlt4j.rest;

import io.dlt4j.DltException;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Looks for a page of records inside what would otherwise be loaded as a single record. */
final class HiddenPages {
    /** Each check reads the whole outline, which may have a list under each of very many keys. */
    private static final int MOST_LISTS_CHECKED = 16;

    private HiddenPages() {}

    /** Fails if a body that would be one record has, however deep, a list that is a part of a longer one. */
    static void refuseInRecord(Document document) {
        Map<List<String>, Entry> longest = new LinkedHashMap<>();
        Entry.everywhere(document.outline()).stream()
                .filter(entry -> entry.value() instanceof Outline.Items && !entry.is(RecordList.BESIDE_THE_RECORDS))
                .sorted(Comparator.comparingLong(HiddenPages::length).reversed())
                .forEach(list -> longest.putIfAbsent(list.outerKeys(), list));
        for (Entry list : longest.values().stream().limit(MOST_LISTS_CHECKED).toList()) {
            Envelope envelope = new Envelope(document, Optional.of(JsonPath.of(list.keys())));
            Optional<String> sign = envelope.signOfMore(1, length(list))
                    .or(() -> envelope.doubt(length(list))
                            .filter(unused -> list.is(RecordList.USUAL) || list.is(RecordList.ALSO_IN_RECORDS)));
            refuse(document, JsonPath.of(list.keys()), sign);
        }
    }

    /** Fails if the only item of a list is not a record, but a page of them. */
    static void refuseInOnlyItem(Document document, Outline item) {
        for (Entry list : Entry.isThing(item) ? List.<Entry>of() : Entry.within(item)) {
            if (list.isAtTop()
                    && list.value() instanceof Outline.Items
                    && RecordList.USUAL.matcher(list.keys().get(0)).matches()) {
                JsonPath path = JsonPath.parse("[0]." + list.keys().get(0));
                refuse(document, path, new Envelope(document, Optional.of(path)).signOfMore(1, length(list)));
            }
        }
    }

    private static void refuse(Document document, JsonPath list, Optional<String> signOfMore) {
        if (signOfMore.isPresent()) {
            throw inDoubt(document, "\"" + list + "\", of which there seems to be more (" + signOfMore.get() + ")");
        }
    }

    private static long length(Entry list) {
        return ((Outline.Items) list.value()).count();
    }

    static DltException inDoubt(Document document, String places) {
        return document.reply()
                .place()
                .failure(
                        "the records may be at " + places + ", or the whole answer may be one.",
                        "Say which with data_selector, which is $ for the whole.");
    }
}
