package io.dlt4j.rest;

import static io.dlt4j.rest.LoopbackApi.Answer.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.dlt4j.Incremental;
import io.dlt4j.Resource;
import io.dlt4j.config.Secret;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RequestsTest extends ApiTest {
    private static final String START = "{incremental.start_value}";

    @Test
    void endpointsShareDefaultsAndOverrideThem() {
        server.on("/", json("[]"));
        RestApi shared = RestApi.at(server.url() + "/v1/?tenant=7")
                .param("state", "open")
                .header("Accept", "application/vnd.x");

        shared.ask("a b").close();
        shared.path("b?x=1").param("state", List.of("a&b", "c")).ask("other").close();
        shared.path("").ask("other").close();

        assertThat(server.targets())
                .containsExactly(
                        "/v1/a%20b?tenant=7&state=open",
                        "/v1/b?tenant=7&x=1&state=a%26b&state=c", "/v1/?tenant=7&state=open");
        assertThat(server.asked).allMatch(request -> request.header("Accept").equals("application/vnd.x"));
    }

    @Test
    void theCursorIsSentInTheSourcesOwnSpellingOnceThereIsOne() {
        String old = "{`id`:1,`updatedAt`:`2024-03-01T10:00:00.5+02:00`}";
        server.on("/orders", json("[%s]", old), json("[%s,{`id`:2,`updatedAt`:`2024-03-01T10:00:00.5+02:00`}]", old));
        Resource<JsonNode> orders = api.param("since", START).resource("orders").incremental("updatedAt");

        run(orders);
        run(orders);

        assertThat(server.asked)
                .map(request -> request.param("since"))
                .containsExactly(null, "2024-03-01T10:00:00.5+02:00");
        assertThat(ids("orders")).containsExactly(1, 2);
    }

    @Test
    void boundsGoIntoThePathAndTheBodyAndAreRoundedOutward() {
        server.on("/", json("[]"));
        Incremental window =
                Incremental.on("at").withInitialValue("2024-03-01T10:00:00.5Z").withEndValue("2024-03-02T00:00:00.5Z");

        run(api.path("days/{incremental.start_value:date}..{incremental.end_value:date}")
                .post(Map.of(
                        "range",
                        List.of(
                                "{incremental.start_value:epoch_seconds}",
                                "{incremental.end_value:epoch_seconds}",
                                "at>=" + START)))
                .resource("events")
                .incremental(window));

        assertThat(server.targets()).containsExactly("/days/2024-03-01..2024-03-03");
        assertThat(server.asked.get(0).body())
                .isEqualTo("{\"range\":[1709287200,1709337601,\"at>=2024-03-01T10:00:00.5Z\"]}");
    }

    @Test
    void aPlaceholderThatCannotBeFilledIsRefusedBeforeAnyRequest() {
        assertThat(refusal(api.param("since", START))).hasMessageContaining("needs a cursor");
        assertThat(refusal(api.path("users/{id}"))).hasMessageContaining("has no parent");
        assertThat(refusal(api.path(START).resource("items").incremental("at"))).hasMessageContaining("initial_value");
        assertThat(refusal(api.param("since", "{incremental.start}")))
                .hasMessageContaining("{incremental.start_value}");
        assertThat(server.asked).isEmpty();
    }

    @Test
    void aMistakeFailsAtTheCallThatMadeIt() {
        assertThatThrownBy(() -> api.dataSelector("data..items")).hasMessageContaining("is not a path");
        assertThatThrownBy(() -> api.bearer(" ")).hasMessageContaining("empty");
        assertThatThrownBy(() -> api.param("key", Secret.of("x"))).hasMessageContaining("apiKey");
        assertThatThrownBy(() -> api.post("{}")).hasMessageContaining("not text");
    }
}
