package io.dlt4j.rest;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Locale;
import java.util.Optional;

/** How pages say that they end. What was not configured is taken from the page where it is evident. */
record Ending(
        Optional<ApiField> hasMore, Optional<ApiField> total, Optional<ApiField> totalPages, boolean readsTotals) {
    static final Ending EVIDENT = new Ending(Optional.empty(), Optional.empty(), Optional.empty(), true);

    Ending withHasMore(ApiField flag) {
        return new Ending(Optional.of(flag), total, totalPages, readsTotals);
    }

    Ending withTotal(ApiField records) {
        return new Ending(hasMore, Optional.of(records), totalPages, false);
    }

    Ending withTotalPages(ApiField pages) {
        return new Ending(hasMore, total, Optional.of(pages), false);
    }

    Ending withoutTotals() {
        return new Ending(hasMore, Optional.empty(), Optional.empty(), false);
    }

    /** What the page's flag says, or else its totals. Empty if only asking can tell. */
    Optional<Boolean> more(Page page) {
        return flag(page)
                .or(() -> totalPages(page).flatMap(pages -> more(page, page.number(), pages)))
                .or(() -> total(page).flatMap(records -> more(page, page.recordsSoFar(), records)));
    }

    Optional<Boolean> flag(Page page) {
        if (hasMore.isEmpty()) {
            return page.envelope().hasMore();
        }
        return page.value(hasMore.get()).map(value -> switch (value.asText().toLowerCase(Locale.ROOT)) {
            case "true", "1" -> true;
            case "false", "0" -> false;
            default ->
                throw page.place().failure(hasMore.get() + " is neither true nor false.", "Check has_more_path.");
        });
    }

    Optional<Envelope.Figure> total(Page page) {
        return readsTotals ? page.envelope().total() : total.flatMap(field -> figure(page, field));
    }

    Optional<Envelope.Figure> totalPages(Page page) {
        return readsTotals ? page.envelope().totalPages() : totalPages.flatMap(field -> figure(page, field));
    }

    /** How many pages the totals leave after this one, if those are as full. */
    long pagesLeft(Page page) {
        return totalPages(page)
                .map(pages -> pages.value() - page.number())
                .or(() -> total(page)
                        .filter(unused -> page.size() > 0)
                        .map(records -> (records.value() - page.recordsSoFar() + page.size() - 1) / page.size()))
                .orElse(0L);
    }

    /** Fails if a page that counting has led to is the last one over again. */
    static void requireProgress(Page page, ApiField counter) {
        if (page.repeatsPrevious()) {
            throw page.place()
                    .failure(
                            "it has the same records as the page before, so the API does not page by " + counter
                                    + " in this way.",
                            "Check the name and the first page's number. If the API has only one page, use single_page; if it repeats its last, set total_path.");
        }
    }

    /** Fails if the pages have run dry before a total, given how many records were skipped on purpose. */
    void requireAll(Page page, long skipped) {
        Optional<String> sign = total(page)
                .filter(records -> records.value() > skipped + page.recordsSoFar())
                .map(records -> records.beyond(page.recordsSoFar()));
        if (sign.isPresent()) {
            throw page.cannotGoOn(
                    sign.get(),
                    "If the API limits how far one can page, ask for less at a time. If its total is only an estimate, set total_path to null.");
        }
    }

    /** A total that was passed is none, and one that only matches the first page may be that page's own count. */
    private static Optional<Boolean> more(Page page, long reached, Envelope.Figure total) {
        if (reached < total.value()) {
            return Optional.of(true);
        }
        return Optional.of(false).filter(unused -> reached == total.value() && (total.certain() || page.number() > 1));
    }

    private static Optional<Envelope.Figure> figure(Page page, ApiField field) {
        Optional<String> text = page.value(field).map(JsonNode::asText);
        if (text.isPresent() ? !text.get().matches("\\d{1,18}") : page.number() == 1 && page.size() > 0) {
            throw page.place()
                    .failure(field + " is not there, or not a whole number.", "Check total_path, or leave it out.");
        }
        return text.map(digits -> new Envelope.Figure(Long.parseLong(digits), field.toString(), true));
    }
}
