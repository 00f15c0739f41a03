package io.dlt4j.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.dlt4j.DltException;
import io.dlt4j.Pipeline;
import io.dlt4j.schema.Layout;
import java.io.IOException;
import java.net.URISyntaxException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Every conformance case, twice. First as many as can share their loads, each with tables of its own, since a load costs
 * more than a table does. Then each in a dataset of its own, at one record a batch.
 */
abstract class ConformanceTests extends Topic {
    ConformanceTests(DestinationContract contract) {
        super(contract);
    }

    @TestFactory
    Stream<DynamicTest> givesTheExpectedTablesSideBySide() throws IOException, SQLException, URISyntaxException {
        keepWarm();
        List<ConformanceCase> cases = cases().filter(ConformanceCase::canShareLoads)
                .map(ConformanceCase::withTablesOfItsOwn)
                .toList();
        Stored stored = load(dataset.pipeline(), cases);
        return cases.stream()
                .map(example -> dynamicTest(
                        example.name(), () -> stored.of(example.table()).check(example)));
    }

    @TestFactory
    Stream<DynamicTest> givesTheExpectedTablesAlone() throws IOException, SQLException, URISyntaxException {
        keepWarm();
        return Stream.concat(
                cases().filter(example -> !example.canShareLoads())
                        .map(example -> dynamicTest(example.name(), () -> checkAlone(example, builder -> builder))),
                cases().limit(BRIEF ? 0 : Long.MAX_VALUE)
                        .map(example -> dynamicTest(
                                example + ", one record a batch",
                                () -> checkAlone(example, builder -> builder.batchSize(1)))));
    }

    private Stream<ConformanceCase> cases() throws IOException, URISyntaxException {
        return ConformanceCase.all().stream().filter(example -> example.isFor(engine.name()));
    }

    private void checkAlone(ConformanceCase example, UnaryOperator<Pipeline.Builder> settings) {
        dataset = new TestDataset(engine, folder);
        Pipeline pipeline = settings.apply(dataset.builder()).build();
        JsonNode expected = example.expected();
        if (!expected.has("error")) {
            load(pipeline, List.of(example)).check(example);
            return;
        }
        int refused = expected.path("run").asInt() - 1;
        IntStream.range(0, refused).forEach(run -> pipeline.run(example.resource(run)));
        assertRefused(
                ConformanceCase.word(DltException.Kind.class, expected.path("error")),
                () -> pipeline.run(example.resource(refused)));
    }

    /** The first run of every case in one load, then the second of those that have one, and so on. */
    private Stored load(Pipeline pipeline, List<ConformanceCase> cases) {
        int runs =
                cases.stream().mapToInt(example -> example.runs().size()).max().orElseThrow();
        List<String> loadIds = IntStream.range(0, runs)
                .mapToObj(run -> cases.stream()
                        .filter(example -> run < example.runs().size())
                        .map(example -> example.resource(run))
                        .toList())
                .map(resources -> pipeline.run(resources).loadId())
                .toList();
        return new Stored(dataset.columns(), dataset.rows(), loadIds);
    }

    private record Stored(
            Map<String, Map<String, String>> columns, Map<String, List<ObjectNode>> rows, List<String> loadIds) {
        /** Without the other root tables and what is nested in them. */
        Stored of(String root) {
            Predicate<String> other =
                    table -> !table.equals(root) && !table.startsWith(root + "__") && !table.startsWith(Layout.PREFIX);
            Stored family = new Stored(new TreeMap<>(columns), new TreeMap<>(rows), loadIds);
            family.columns().keySet().removeIf(other);
            family.rows().keySet().removeIf(other);
            return family;
        }

        void check(ConformanceCase example) {
            assertThat((Object) StoredRows.JSON.valueToTree(columns))
                    .as(example.name())
                    .isEqualTo(example.expected().path("columns"));
            Map<String, List<JsonNode>> trees = RowTrees.of(rows, loadIds);
            example.expected()
                    .path("rows")
                    .forEachEntry((table, expected) -> assertThat(trees.getOrDefault(table, List.of()))
                            .as("%s: %s", example, table)
                            .containsExactlyInAnyOrderElementsOf(expected));
        }
    }
}
