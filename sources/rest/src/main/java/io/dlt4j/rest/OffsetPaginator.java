package io.dlt4j.rest;

import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Pages by an offset, which grows by the records that came, so a server may give fewer than it was asked for. It ends
 * at a has-more flag, a total or an empty page. Immutable.
 */
public final class OffsetPaginator implements Paginator {
    private final ApiField offset;
    private final long start;
    private final Optional<Map.Entry<ApiField, Integer>> limit;
    private final Ending ending;

    OffsetPaginator(ApiField offset, long start, Optional<Map.Entry<ApiField, Integer>> limit, Ending ending) {
        this.offset = offset;
        this.start = start;
        this.limit = limit;
        this.ending = ending;
    }

    /** Asks for so many records a page. */
    public OffsetPaginator limit(ApiField field, int records) {
        if (records < 1) {
            throw new IllegalArgumentException("A page needs at least one record.");
        }
        return new OffsetPaginator(offset, start, Optional.of(Map.entry(field, records)), ending);
    }

    public OffsetPaginator startingAt(long first) {
        if (first < 0) {
            throw new IllegalArgumentException("An offset cannot be negative.");
        }
        return new OffsetPaginator(offset, first, limit, ending);
    }

    /** Where the number of all records is. */
    public OffsetPaginator total(ApiField records) {
        return new OffsetPaginator(offset, start, limit, ending.withTotal(records));
    }

    /** Takes no notice of a total, for an API that only estimates it. */
    public OffsetPaginator withoutTotal() {
        return new OffsetPaginator(offset, start, limit, ending.withoutTotals());
    }

    public OffsetPaginator hasMore(ApiField flag) {
        return new OffsetPaginator(offset, start, limit, ending.withHasMore(flag));
    }

    @Override
    public PageRequest first(PageRequest request) {
        return limit.map(size -> request.with(size.getKey(), size.getValue()))
                .orElse(request)
                .with(offset, start);
    }

    @Override
    public Optional<PageRequest> next(Page page) {
        Ending.requireProgress(page, offset);
        if (page.size() == 0) {
            if (ending.flag(page).orElse(false)) {
                throw page.cannotGoOn("it is empty, and yet says so", "Page by a cursor or by page numbers.");
            }
            ending.requireAll(page, start);
            return Optional.empty();
        }
        return Optional.of(page.request().with(offset, start + page.recordsSoFar()))
                .filter(unused -> ending.more(page).orElse(!page.isSingleRecord()));
    }

    @Override
    public Stream<PageRequest> forecast(Page page, PageRequest next) {
        long reached = start + page.recordsSoFar();
        long size = page.size();
        return LongStream.range(1, ending.pagesLeft(page)).mapToObj(ahead -> next.with(offset, reached + ahead * size));
    }
}
