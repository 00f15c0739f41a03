package io.dlt4j.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.dlt4j.DltException;
import io.dlt4j.Pipeline;
import io.dlt4j.Resource;
import java.io.IOException;
import java.net.URISyntaxException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Every conformance case, at the default batch size and at one record a batch. */
abstract class ConformanceTests extends Topic {
    ConformanceTests(DestinationContract contract) {
        super(contract);
    }

    @TestFactory
    Stream<DynamicTest> givesTheExpectedTables() throws IOException, SQLException, URISyntaxException {
        keepWarm();
        return ConformanceCase.all().stream()
                .filter(example -> example.isFor(engine.name()))
                .flatMap(example -> Stream.of(
                                DynamicTest.dynamicTest(example.name(), () -> check(example, builder -> builder)),
                                DynamicTest.dynamicTest(
                                        example + ", one record a batch",
                                        () -> check(example, builder -> builder.batchSize(1))))
                        .limit(BRIEF ? 1 : 2));
    }

    private void check(ConformanceCase example, UnaryOperator<Pipeline.Builder> settings) {
        dataset = new TestDataset(engine, folder);
        Pipeline pipeline = settings.apply(dataset.builder()).build();
        JsonNode expected = example.json().path("expected");
        List<String> loadIds = new ArrayList<>();
        for (int run = 0; run < example.runs().size(); run++) {
            Resource<JsonNode> resource = example.resource(run);
            if (expected.path("run").asInt() == run + 1) {
                assertRefused(
                        ConformanceCase.word(DltException.Kind.class, expected.path("error")),
                        () -> pipeline.run(resource));
                return;
            }
            loadIds.add(pipeline.run(resource).loadId());
        }

        assertThat((Object) StoredRows.JSON.valueToTree(dataset.columns()))
                .as(example.name())
                .isEqualTo(expected.path("columns"));
        Map<String, List<JsonNode>> trees = RowTrees.of(dataset, loadIds);
        expected.path("rows")
                .forEachEntry((table, rows) -> assertThat(trees.getOrDefault(table, List.of()))
                        .as("%s: %s", example, table)
                        .containsExactlyInAnyOrderElementsOf(rows));
    }
}
