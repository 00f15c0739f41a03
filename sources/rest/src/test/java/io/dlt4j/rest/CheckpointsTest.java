package io.dlt4j.rest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dlt4j.Checkpoints;
import io.dlt4j.Pipeline;
import io.dlt4j.Resource;
import io.dlt4j.config.Secret;
import io.dlt4j.internal.Json;
import io.dlt4j.internal.Packed;
import java.util.List;
import java.util.Map;
import okhttp3.HttpUrl;
import org.junit.jupiter.api.Test;

class CheckpointsTest extends ApiTest {
    private volatile int statusAtFour = 400;

    @Test
    void offsetsGoOnWithTheCountOfEarlierRuns() {
        server.on("/items", request -> {
            int offset = request.number("offset", 0);
            return answer(
                    offset,
                    LoopbackApi.Answer.json(
                            "{`total`:7,`data`:{`items`:%s}}", records(offset, Math.min(7, offset + 2))));
        });
        RestApi endpoint = api.concurrency(1).paginator(Paginator.offset(ApiField.query("offset")));

        failAndMend(endpoint);
        eachPage().run(endpoint.resource("items"));

        assertThat(ids("items")).isEqualTo(range(0, 7));
        assertThat(server.asked).map(asked -> asked.param("offset")).containsExactly("4", "6");
    }

    @Test
    void aCursorInTheBodyGoesOn() {
        server.on("/items", request -> {
            int after = Json.parse(request.body()).path("after").asInt();
            return answer(
                    after,
                    LoopbackApi.Answer.json(
                            "{`items`:%s,`next`:%s}", records(after, after + 2), after < 4 ? after + 2 : null));
        });
        RestApi endpoint = api.post(Map.of("filter", "everything"))
                .paginator(Paginator.cursor(ApiField.body("next"), ApiField.body("after")));

        failAndMend(endpoint);
        eachPage().run(endpoint.resource("items"));

        assertThat(ids("items")).isEqualTo(range(0, 6));
        assertThat(server.asked)
                .map(LoopbackApi.Asked::body)
                .containsExactly("{\"filter\":\"everything\",\"after\":4}");
    }

    @Test
    void aLinkIsStoredWithoutItsKeysAndGetsTheNewOnes() {
        servesLinks();

        failAndMend(keyed("CANARY/1+old"));
        assertThat(rows("SELECT state FROM _dlt_pipeline_state"))
                .map(state -> Packed.unpack(state).toString())
                .allMatch(state -> state.contains("from=") && !state.contains("CANARY"));
        eachPage().run(keyed("CANARY/2+new").resource("items"));

        assertThat(ids("items")).isEqualTo(range(0, 6));
        assertThat(server.asked)
                .map(asked -> List.of(
                        asked.param("from"), asked.param("pass"), asked.param("app_secret"), asked.param("tenant")))
                .containsExactly(List.of("4", "CANARY/2+new", "CANARY/2+new-app", "CANARY-tenant"));
    }

    @Test
    void aPromisedPageThatHasExpiredOrAnotherRequestDoesNotEndTheLoad() {
        servesLinks();
        failAndMend(api);
        statusAtFour = 404;

        assertThatThrownBy(() -> eachPage().run(api.ignore(404).resource("items")))
                .hasMessageContaining("abandon");
        assertThatThrownBy(() -> eachPage().run(api.param("state", "open").resource("items")))
                .hasMessageContaining("no longer part of the source");
        assertThat(eachPage().status().unfinished()).hasSize(1);
    }

    @Test
    void anAnswerThatWasAskedForAheadIsNotLoadedAgain() {
        servesLinks();
        failAndMend(api);

        try (FirstAnswer answer = api.ask("items")) {
            eachPage().run(answer.resource());
        }

        assertThat(ids("items")).isEqualTo(range(0, 6));
    }

    @Test
    void theCursorsOfChildrenThatAnEarlierRunFetchedAreKept() {
        servesLinks();
        server.on("/notes", request -> LoopbackApi.Answer.json("[{`id`:%s}]", request.param("of")));
        Resource<?> notes = api.path("notes?of={parent.id}")
                .resource("notes", api.resource("items"))
                .incremental("id");
        assertThatThrownBy(() -> eachPage().run(notes)).hasMessageContaining("had committed 2 checkpoints");
        statusAtFour = 200;

        eachPage().run(notes);
        eachPage().run(notes);

        assertThat(ids("notes")).isEqualTo(range(0, 6));
    }

    private RestApi keyed(String key) {
        return api.apiKey(ApiField.query("pass"), Secret.of(key))
                .param("app_secret", key + "-app")
                .param("tenant", "CANARY-tenant");
    }

    private void servesLinks() {
        server.on("/items", request -> {
            int from = request.number("from", 0);
            LoopbackApi.Answer page = LoopbackApi.Answer.json(records(from, from + 2));
            HttpUrl next = request.url()
                    .newBuilder()
                    .setQueryParameter("from", String.valueOf(from + 2))
                    .build();
            return answer(from, from < 4 ? page.header("Link", "<" + next + ">; rel=next") : page);
        });
    }

    private LoopbackApi.Answer answer(int from, LoopbackApi.Answer page) {
        return from == 4 && statusAtFour != 200 ? LoopbackApi.Answer.status(statusAtFour, "{}") : page;
    }

    private void failAndMend(RestApi endpoint) {
        assertThatThrownBy(() -> eachPage().run(endpoint.resource("items")))
                .hasMessageContaining("had committed 2 checkpoints");
        statusAtFour = 200;
        server.asked.clear();
    }

    private Pipeline eachPage() {
        return pipeline().checkpoints(Checkpoints.everyPartitions(1)).build();
    }
}
