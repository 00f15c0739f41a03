package io.dlt4j.rest;

import io.dlt4j.DltException;
import io.dlt4j.Limits;
import io.dlt4j.internal.resource.JsonFile;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/**
 * Goes through the pages that follow from one request, in order. Pages that the paginator foresees are asked for ahead
 * of their turn, but each is used only if the page before it then leads there. One thread at a time uses it.
 */
final class Walk {
    private static final int MOST_WRONG_FORECASTS = 3;
    private static final int MOST_EMPTY_PAGES = 1_000;

    /** How fast it reaches further ahead. It starts gently, since a limit may want only a few pages. */
    private static final int AHEAD_PER_PAGE = 4;

    private final Endpoint endpoint;
    private final String resource;
    private final Reading reading;
    private final Limits limits;
    private final Set<UUID> asked = new HashSet<>();
    private final Deque<Sent> sent = new ArrayDeque<>();
    private Iterator<PageRequest> forecast = Collections.emptyIterator();
    private Optional<PageRequest> next;
    private Optional<Page> previous = Optional.empty();
    private Page.Before before = Page.Before.NONE;
    private Optional<JsonPath> recordPath;
    private boolean mayBeMissing = true;
    private int wrongForecasts;
    private int emptyPages;

    /** The answer is empty if it is to be ignored. */
    private record Sent(PageRequest request, Future<Optional<Document>> answer) {}

    /** A page, and where the walk is after it. */
    record Step(Page page, Bookmark after) {}

    Walk(Endpoint endpoint, String resource, PageRequest first, Reading reading, Limits limits) {
        this.endpoint = endpoint;
        this.resource = resource;
        this.reading = reading;
        this.limits = limits;
        this.next = Optional.of(first);
        this.recordPath = endpoint.records;
        asked.add(first.digest());
    }

    /** Takes the answer to the first request from someone who has already asked. */
    Optional<Page> startWith(Reply reply) {
        return arrive(read(reply));
    }

    /** Goes on from where an earlier run had come to. */
    void startAt(Bookmark bookmark) {
        next = bookmark.next();
        before = bookmark.before();
        recordPath = bookmark.recordPath();
        mayBeMissing = bookmark.mayBeMissing();
    }

    /** For the page that has just arrived. */
    Step step(Page page) {
        return new Step(page, new Bookmark(next, before, recordPath, mayBeMissing));
    }

    /** Reads up to so many pages on this thread, which must be one of the reading's. */
    List<Page> readHere(int pages) {
        List<Page> read = new ArrayList<>();
        while (next.isPresent() && read.size() < pages) {
            arrive(fetch(next.get(), number())).ifPresent(read::add);
        }
        return read;
    }

    /** The pages that are left. Nothing is asked for until the stream is read. */
    Stream<Page> rest() {
        return Stream.generate(this::advance).takeWhile(Optional::isPresent).map(Optional::orElseThrow);
    }

    private Optional<Page> advance() {
        if (next.isEmpty()) {
            return Optional.empty();
        }
        if (sent.isEmpty()) {
            send(next.get());
        }
        long ahead = Math.min(2L * endpoint.throttle.most(), AHEAD_PER_PAGE * number());
        while (sent.size() < ahead && forecast.hasNext()) {
            send(forecast.next());
        }
        return arrive(Reading.await(sent.remove().answer()));
    }

    private void send(PageRequest request) {
        long number = number() + sent.size();
        sent.add(new Sent(request, reading.start(() -> fetch(request, number))));
    }

    private Optional<Document> fetch(PageRequest request, long number) {
        return read(reading.client().fetch(request, "page " + number + " of " + resource));
    }

    private Optional<Document> read(Reply reply) {
        if (reading.client().ignores(reply)) {
            reply.close();
            return Optional.empty();
        }
        return Optional.of(new Document(reply, limits));
    }

    private Optional<Page> arrive(Optional<Document> answer) {
        PageRequest request = next.orElseThrow();
        boolean blank = answer.filter(Walk::isBlank).isPresent();
        if ((answer.isEmpty() || blank) && !mayBeMissing) {
            throw previous.orElseThrow(() -> new DltException(
                            DltException.Kind.SOURCE_FAILED,
                            "The page at which the unfinished load of " + resource + " goes on is no longer there.",
                            "If its cursor or link has expired, refresh the resource or abandon the load."))
                    .place()
                    .failure(
                            "it leads to a next page, but the answer for that is "
                                    + (blank ? "empty." : "one to ignore."),
                            "Run again, since records would be missing.");
        }
        Optional<Page> page = answer.map(document -> page(request, document));
        next = page.flatMap(endpoint.paginator::next);
        page.ifPresent(this::prepareForNext);
        previous = page;
        before = page.map(Page::beforeNext).orElse(before);
        return page;
    }

    private Page page(PageRequest request, Document document) {
        if (recordPath.isEmpty()) {
            recordPath = RecordList.find(document, endpoint.words(resource));
        }
        Page page = new Page(request, document, recordPath, before);
        refuseExcuse(document, page);
        if (page.size() > 0
                && page.isSingleRecord()
                && previous.filter(Page::isArray).isPresent()) {
            throw page.place()
                    .failure(
                            "it is not a list like the page before, but "
                                    + document.reply().gist() + ".",
                            "Mend what it says, and run again.");
        }
        recordPath.ifPresent(path -> RecordList.check(document, path, page.size()));
        return page;
    }

    /** Fails for an answer that has a status of success, but is neither records nor the lack of them. */
    private void refuseExcuse(Document document, Page page) {
        Reply reply = document.reply();
        if (isBlank(document) && number() == 1 && !isLines(reply)) {
            throw page.place()
                    .failure(
                            "the answer is empty, without even [] for no records.",
                            "Run again. If the API means that there are none, ignore the status " + reply.status()
                                    + " with a response action.");
        }
        if (endpoint.records.filter(path -> path.steps().isEmpty()).isPresent()) {
            return;
        }
        if (reply.status() == 202) {
            throw page.place()
                    .failure(
                            "the server has accepted the request, but answers only " + reply.gist() + ".",
                            "Ask for the result where the API puts it. If this is the record itself, set data_selector to $.");
        }
        if (Verdict.isFailure(document, recordPath, page.size(), endpoint.words(resource))) {
            throw page.place()
                    .failure(
                            "the answer reports a failure: " + reply.gist() + ".",
                            "Check the request. If this is the record itself, set data_selector to $; if it means that"
                                    + " there are none, ignore its status and content with a response action.");
        }
    }

    private void prepareForNext(Page page) {
        if (!sent.isEmpty() && !next.equals(Optional.of(sent.element().request()))) {
            sent.forEach(wrong -> wrong.answer().cancel(false));
            sent.clear();
            wrongForecasts++;
        }
        if (next.isEmpty()) {
            return;
        }
        emptyPages = page.size() == 0 ? emptyPages + 1 : 0;
        if (!asked.add(next.get().digest()) || emptyPages == MOST_EMPTY_PAGES) {
            throw page.place()
                    .failure(
                            emptyPages == MOST_EMPTY_PAGES
                                    ? "it is the last of " + emptyPages
                                            + " empty pages in a row, and leads to yet another."
                                    : "it repeats a cursor or link that was followed before, so the pages would never end.",
                            "Check the paginator, and set has_more_path if a flag marks the last page.");
        }
        // Counting may step past the end, but a link, a cursor or a total says that the next page is there.
        mayBeMissing =
                (endpoint.paginator instanceof OffsetPaginator || endpoint.paginator instanceof PageNumberPaginator)
                        && page.signOfMore().isEmpty();
        if (sent.isEmpty()) {
            forecast = wrongForecasts < MOST_WRONG_FORECASTS && endpoint.throttle.most() > 1
                    ? endpoint.paginator.forecast(page, next.get()).iterator()
                    : Collections.emptyIterator();
        }
    }

    /** Whether it has no body, without saying so by the status 204. */
    private static boolean isBlank(Document document) {
        return document.reply().body().isBlank() && document.reply().status() != 204;
    }

    private static boolean isLines(Reply reply) {
        return reply.header("Content-Type").orElse("").matches("(?i).*(nd-?json|json-?l(?!d)).*")
                || JsonFile.isLines(
                        StringUtils.substringAfterLast(reply.request().url().encodedPath(), '.'));
    }

    /** The number of the page that comes next. */
    private long number() {
        return before.pages() + 1;
    }
}
