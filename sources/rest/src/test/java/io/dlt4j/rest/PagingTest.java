package io.dlt4j.rest;

import static io.dlt4j.rest.LoopbackApi.Answer.json;
import static io.dlt4j.rest.LoopbackApi.Answer.status;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PagingTest extends ApiTest {
    private final OffsetPaginator offsets =
            Paginator.offset(ApiField.query("offset")).limit(ApiField.query("limit"), 100);
    private final PageNumberPaginator numbers = Paginator.pageNumber(ApiField.query("page"), 1);
    private final CursorPaginator cursors = Paginator.cursor(ApiField.body("cursor"), ApiField.query("after"));

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{`data`:%s}",
                "{`data`:%s,`total`:%d}",
                "{`data`:%s,`count`:%3$d}",
                "{`data`:%s,`has_more`:%4$b}"
            })
    void aServerThatCapsThePageSizeGivesEveryRow(String page) {
        server.on("/items", request -> {
            int from = request.number("offset", -1);
            int to = Math.min(95, from + 10);
            return json(page, records(from, to), 95, to - from, to < 95);
        });

        assertThat(load(api.paginator(offsets))).isEqualTo(range(0, 95));
        assertThat(server.asked).allMatch(request -> request.param("limit").equals("100"));
        assertThat(server.targets()).doesNotHaveDuplicates();
    }

    @Test
    void pagesOfChangingSizeSpoilTheForecastButNotTheResult() {
        server.on("/items", request -> {
            int from = request.number("offset", -1);
            return json("{`data`:%s,`total`:300}", records(from, Math.min(300, from + 3 + from % 7)));
        });

        assertThat(load(api.paginator(offsets))).isEqualTo(range(0, 300));
    }

    @ParameterizedTest
    @ValueSource(strings = {"offset", "number", "link", "url"})
    void withAKnownEndPagesAreAskedForTogetherAndStoredInOrder(String style) {
        CountDownLatch together = new CountDownLatch(8);
        server.on("/items", request -> {
            int page = request.number("page", request.number("offset", 0) / 5 + 1);
            if (page > 20 && page <= 28) {
                together.countDown();
                assertThat(together.await(20, TimeUnit.SECONDS)).isTrue();
            }
            String next = page < 40 ? "/items?page=" + (page + 1) + "&x=1" : "";
            String records = records(page * 5 - 5, page * 5);
            return style.equals("link")
                    ? json(records).header("Link", "<" + next + ">; rel=next, </items?page=40&x=1>; rel=last")
                    : json("{`data`:%s,`total`:200,`next`:`%s`}", records, style.equals("url") ? next : "");
        });
        Paginator paginator = Map.<String, Paginator>of("offset", offsets, "number", numbers)
                .getOrDefault(style, Paginator.automatic());

        assertThat(load(api.paginator(paginator))).isEqualTo(range(0, 200));
        assertThat(server.asked).hasSize(40);
    }

    @Test
    void aLimitAsksForNoMorePagesThanItNeeds() {
        server.on("/items", json("{`data`:%s,`total`:1000}", records(0, 10)));

        run(api.paginator(offsets).resource("items").limit(10));

        assertThat(server.asked).hasSize(1);
    }

    @Test
    void aTotalOfPagesLeadsPastAnEmptyOne() {
        server.on(
                "/items",
                request -> json(request.number("page", 0) == 2 ? "[]" : "[{`id`:" + request.param("page") + "}]")
                        .header("X-Sheets", 3));

        assertThat(load(api.paginator(numbers.totalPages(ApiField.header("X-Sheets")))))
                .containsExactly(1, 3);
    }

    @Test
    void offsetsFromOneReachTheLastRecord() {
        server.on(
                "/items",
                request -> json(
                        "{`data`:%s,`n`:5}",
                        records(request.number("offset", 0), Math.min(6, request.number("offset", 0) + 2))));

        assertThat(load(api.paginator(offsets.startingAt(1).total(ApiField.body("n")))))
                .isEqualTo(range(1, 6));
    }

    @Test
    void pagesThatRunDryBeforeTheTotalAreAnError() {
        server.on("/items", request -> json("{`data`:%s,`total`:5}", records(request.number("offset", 0), 2)));

        assertThat(refusal(api.paginator(offsets))).hasMessageContaining("\"total\" is 5");
        assertThat(load(api.paginator(offsets.withoutTotal()))).containsExactly(0, 1);
    }

    @Test
    void aServerThatIgnoresTheCounterIsAnError() {
        server.on("/items", json(records(0, 2)));

        assertThat(refusal(api.paginator(numbers)))
                .hasMessageContainingAll("page 2 of items", "same records", "\"page\"");
    }

    @Test
    void aCursorThatRepeatsIsAnErrorAtTheRepeat() {
        server.on("/items", json("{`users`:%s,`cursor`:`same`}", records(0, 2)));

        assertThat(refusal(api.paginator(cursors))).hasMessageContainingAll("page 2 of items", "repeats a cursor");
        assertThat(server.asked).hasSize(2);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{`users`:[],`cursor`:`b`,`has_more`:false}",
                "{`users`:null}",
                "{`users`:null,`cursor`:`a`}",
                "{}",
                "{`users`:[],`cursor`:``}"
            })
    void theLastPageEndsCleanly(String last) {
        server.on("/items", json("{`users`:%s,`cursor`:`a`}", records(0, 2)), json(last), status(400, ""));

        assertThat(load(api.paginator(cursors))).containsExactly(0, 1);
    }

    @Test
    void anEmptyPageWithANewCursorIsNotTheEnd() {
        server.on("/items", json("[]").header("X-After", "a+b/="), json(records(0, 2)));

        assertThat(load(api.paginator(Paginator.cursor(ApiField.header("X-After"), ApiField.query("after")))))
                .containsExactly(0, 1);
        assertThat(server.asked.get(1).param("after")).isEqualTo("a+b/=");
    }

    @Test
    void aMisspeltCursorPathIsNoShortLoad() {
        server.on("/items", json("{`users`:%s,`next_cursor`:`a`}", records(0, 2)));

        assertThat(refusal(api.paginator(cursors))).hasMessageContainingAll("next_cursor", "cursor_path");
    }

    @Test
    void theLastIdCanBeTheCursor() {
        server.on(
                "/items",
                request -> json(
                        "{`data`:%s,`further`:%b}",
                        records(request.number("after", -1) + 1, request.number("after", -1) + 3),
                        request.param("after") == null));

        assertThat(load(api.paginator(Paginator.cursor(ApiField.body("data[-1].id"), ApiField.query("after"))
                        .hasMore(ApiField.body("further")))))
                .isEqualTo(range(0, 4));
    }

    @Test
    void aPostCarriesItsCursorInTheBody() {
        String page = "{`data`:{`users`:{`edges`:[{`node`:{`id`:%d}}],`pageInfo`:{`endCursor`:`c`,`hasNextPage`:%b}}}}";
        server.on("/items", json(page, 1, true), json(page, 2, false));
        RestApi graph = api.post(Map.of("query", "{users{edges{node{id}}}}"))
                .dataSelector("data.users.edges[*].node")
                .paginator(Paginator.cursor(
                        ApiField.body("data.users.pageInfo.endCursor"), ApiField.body("variables.after")));

        assertThat(load(graph)).containsExactly(1, 2);
        assertThat(server.asked.get(1).method()).isEqualTo("POST");
        assertThat(server.asked.get(1).header("Content-Type")).isEqualTo("application/json");
        assertThat(server.asked.get(1).body())
                .isEqualTo("{\"query\":\"{users{edges{node{id}}}}\",\"variables\":{\"after\":\"c\"}}");
    }

    @Test
    void aPaginatorOfOnesOwn() {
        server.on("/items", request -> json("[{`pages`:2},[{`id`:%d}]]", request.number("n", 1)));
        Paginator own = page -> page.value(ApiField.body("[0].pages"))
                .filter(pages -> page.number() < pages.asLong())
                .map(pages -> page.request().with(ApiField.query("n"), page.number() + 1));

        assertThat(load(api.dataSelector("[1]").paginator(own))).containsExactly(1, 2);
    }

    @Test
    void anIgnoredStatusEndsCountingButNotAPromisedPage() {
        server.on("/items", request -> request.number("page", 1) == 1 ? json(records(0, 2)) : status(404, ""));
        server.on("/linked", json(records(0, 2)).header("Link", "</items?page=2>; rel=next"));

        assertThat(refusal(api.ignore(404).resource("linked"))).hasMessageContaining("records would be missing");
        assertThat(load(api.ignore(404).paginator(numbers))).containsExactly(0, 1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"%s", "{`data`:%s,`total_pages`:1}", "{`data`:%s,`total`:2}"})
    void anEmptyPageZeroIsNotTheEndOfAnApiThatCountsFromOne(String page) {
        server.on("/items", request -> json(page, request.number("page", 0) == 1 ? records(0, 2) : "[]"));

        assertThat(refusal(api.paginator(Paginator.pageNumber(ApiField.query("page"), 0))))
                .hasMessageContaining("Set base_page to 1");
    }
}
