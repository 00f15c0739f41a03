package io.dlt4j.filesystem;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.dlt4j.Pipeline;
import io.dlt4j.Resource;
import io.dlt4j.dataset.Dataset;
import io.dlt4j.duckdb.DuckDb;
import io.dlt4j.schema.ColumnHint;
import io.dlt4j.schema.DataType;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Files;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Every format gives back what a DuckDB table does. */
class ValuesTest extends Lake {
    private static final Map<DataType, List<Object>> VALUES = Map.ofEntries(
            Map.entry(
                    DataType.TEXT,
                    List.of(
                            "",
                            " ",
                            " a ",
                            "NULL",
                            "null",
                            "\\N",
                            "\"",
                            "\"\"",
                            "a,b",
                            "\n",
                            "\r",
                            "a\r\nb",
                            "\n1,\"x\"\n",
                            "\\",
                            "\\\"",
                            "\0",
                            "\uFEFFa",
                            "😀\u2028",
                            "007",
                            "1e5",
                            "#",
                            "{\"a\": 1}",
                            "x".repeat(3_000_000))),
            Map.entry(DataType.BINARY, List.of(new byte[0], new byte[] {0, -1, '"', '\n'})),
            Map.entry(DataType.BOOL, List.of(true, false)),
            Map.entry(DataType.BIGINT, List.of(Long.MIN_VALUE, Long.MAX_VALUE)),
            Map.entry(
                    DataType.DOUBLE,
                    List.of(
                            -0.0,
                            0.1,
                            Double.parseDouble("1e23"),
                            Double.MIN_VALUE,
                            Double.MAX_VALUE,
                            Double.NaN,
                            Double.NEGATIVE_INFINITY)),
            Map.entry(DataType.FLOAT, List.of(-0.0f, 0.1f, 7.038531e-26f, Float.MAX_VALUE, Float.POSITIVE_INFINITY)),
            Map.entry(
                    DataType.decimal(38, 38), List.of(new BigDecimal("-1e-38"), new BigDecimal("0." + "9".repeat(38)))),
            Map.entry(
                    DataType.TIMESTAMP,
                    Stream.of(
                                    "1969-12-31T23:59:59.999999Z",
                                    "1582-10-10T00:00:00Z",
                                    "0000-01-01T00:00:00Z",
                                    "-290000-01-01T00:00:00.000001Z",
                                    "+290000-12-31T23:59:59.999999Z")
                            .<Object>map(Instant::parse)
                            .toList()),
            Map.entry(
                    DataType.LOCAL_TIMESTAMP,
                    List.of(
                            LocalDateTime.parse("2025-03-09T02:30"),
                            LocalDateTime.parse("-0001-01-01T00:00:00.000001"))),
            Map.entry(
                    DataType.DATE,
                    List.of(LocalDate.of(0, 2, 29), LocalDate.of(-9_000, 1, 1), LocalDate.of(20_000, 1, 1))),
            Map.entry(DataType.TIME, List.of(LocalTime.MIDNIGHT, LocalTime.parse("23:59:59.999999"))),
            Map.entry(
                    DataType.JSON,
                    List.of(
                            Map.of("a", new BigDecimal("1.10")),
                            List.of(BigInteger.TEN.pow(40)),
                            "text",
                            List.of("\"\n"))));

    @ParameterizedTest
    @EnumSource
    void everyValueIsReadBackExactlyEvenAfterItsFileIsRewritten(FileFormat format) {
        List<DataType> types = List.copyOf(VALUES.keySet());
        List<Map<String, Object>> records = new ArrayList<>();
        for (DataType type : types) {
            VALUES.get(type)
                    .forEach(value -> records.add(Map.of("id", records.size(), "c" + types.indexOf(type), value)));
        }
        ColumnHint[] hints = types.stream()
                .map(type -> ColumnHint.of("c" + types.indexOf(type), type))
                .toArray(ColumnHint[]::new);
        Pipeline expected = into(DuckDb.file(folder.resolve("expected.duckdb"))).build();
        Pipeline actual = into(files.destination().withFormat(format)).build();

        for (List<Map<String, Object>> load : List.of(records, records.subList(0, 1))) {
            expected.run(Resource.of("items", load).columns(hints).merge("id"));
            actual.run(Resource.of("items", load).columns(hints).merge("id"));
            assertThat(read(actual)).hasSameSizeAs(records).containsExactlyElementsOf(read(expected));
        }
    }

    @Test
    void textFilesAreSpelledAsDocumented() throws IOException {
        Resource<JsonNode> items = items("{'n':1,'name':'','price':1.50,'at':'2025-01-01T00:00:00Z'}", "{'n':2}")
                .columns(ColumnHint.of("price", DataType.decimal(5, 2)));

        assertThat(text(items, FileFormat.CSV))
                .contains("\"n\",", "\"name\",", "1,\"\",", "1.50", "2025-01-01T00:00:00Z");
        assertThat(text(items, FileFormat.JSONL))
                .contains("\"n\":1,", "\"name\":\"\"", "\"price\":\"1.50\"", "{\"n\":2,\"_dlt");
    }

    private String text(Resource<JsonNode> items, FileFormat format) throws IOException {
        into(files.destination().withFormat(format).withoutCompression())
                .build()
                .run(items.replace());
        assertThat(keys("items")).singleElement().asString().endsWith("." + format);
        return Files.readString(raw.resolve(keys("items").get(0)));
    }

    private static List<String> read(Pipeline pipeline) {
        try (Dataset dataset = Dataset.of(pipeline)) {
            return dataset.query("SELECT * EXCLUDE (_dlt_id, _dlt_load_id) FROM items ORDER BY id").fetch().stream()
                    .map(row -> Arrays.deepToString(row.values().toArray()))
                    .map(row -> row.length() > 1_000 ? row.length() + " " + row.hashCode() : row)
                    .toList();
        }
    }
}
