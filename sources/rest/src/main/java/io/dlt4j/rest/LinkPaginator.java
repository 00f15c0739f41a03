package io.dlt4j.rest;

import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import okhttp3.HttpUrl;

/**
 * Follows the URL that each page gives.
 *
 * @param guessed whether nobody has said that the API pages like this, so that its links prove nothing of the end
 */
record LinkPaginator(Function<Page, Optional<String>> link, boolean guessed) implements Paginator {
    private static final Pattern POSITION =
            Pattern.compile("p|page(number|num|no|index|offset)?|offset|skip|start(at|index)?|from");

    @Override
    public Optional<PageRequest> next(Page page) {
        if (page.envelope().hasMore().equals(Optional.of(false))) {
            return Optional.empty();
        }
        Optional<PageRequest> next = link.apply(page).map(page::follow);
        if (next.isPresent()) {
            return next.filter(request ->
                    page.size() > 0 || page.envelope().hasMore().isPresent() || !leadsNowhere(page, request));
        }
        Optional<String> sign = signOfMore(page);
        if (sign.isPresent()) {
            throw page.cannotGoOn(
                    sign.get(),
                    guessed
                            ? "Give the endpoint a paginator, in a pipeline file or in Java: offset, page_number or cursor; header_link or json_link to trust its links; or single_page. If the answer is one record, set data_selector to $."
                            : "It has no next link where the paginator looks: check the paginator.");
        }
        return Optional.empty();
    }

    /** Goes on as from this page's URL to the next, if they differ in a position alone and the end is known. */
    @Override
    public Stream<PageRequest> forecast(Page page, PageRequest next) {
        HttpUrl url = next.url();
        for (String name : url.queryParameterNames()) {
            long from = position(page.request().url(), name);
            long to = position(url, name);
            if (from >= 0
                    && to > from
                    && POSITION.matcher(Entry.wordOf(name)).matches()
                    && moved(page.request(), name, to).equals(next)) {
                long left = page.link("last")
                        .map(last -> (position(page.follow(last).url(), name) - from) / (to - from))
                        .orElseGet(() -> Ending.EVIDENT.pagesLeft(page));
                return LongStream.range(1, left).mapToObj(ahead -> moved(next, name, to + ahead * (to - from)));
            }
        }
        return Stream.empty();
    }

    /** A feed that is read to its end links to itself, for those who poll it, and some APIs link past their total. */
    private static boolean leadsNowhere(Page empty, PageRequest next) {
        return next.equals(empty.request())
                || empty.envelope()
                        .total()
                        .filter(total ->
                                total.value() == empty.recordsSoFar() && (total.certain() || total.value() > 0))
                        .isPresent();
    }

    private Optional<String> signOfMore(Page page) {
        if (page.number() == 1 && guessed) {
            return page.signOfMore().or(() -> page.envelope().doubt(page.size()));
        }
        return page.number() == 1 || guessed
                ? page.signOfMore()
                : page.envelope()
                        .promise()
                        .filter(unused -> page.envelope().hasMore().isPresent());
    }

    private static long position(HttpUrl url, String name) {
        String value = url.queryParameter(name);
        return value != null && value.matches("\\d{1,15}") ? Long.parseLong(value) : -1;
    }

    /** Changes the value where it stands, since the server's link must come out letter for letter. */
    private static PageRequest moved(PageRequest request, String name, long position) {
        String query = Stream.of(String.valueOf(request.url().encodedQuery()).split("&"))
                .map(pair -> URLDecoder.decode(pair.replaceFirst("=.*", ""), StandardCharsets.UTF_8)
                                .equals(name)
                        ? pair.replaceFirst("=.*", "=" + position)
                        : pair)
                .collect(Collectors.joining("&"));
        return request.at(request.url().newBuilder().encodedQuery(query).build());
    }
}
