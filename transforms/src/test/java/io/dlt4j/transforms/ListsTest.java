package io.dlt4j.transforms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.dlt4j.Resource;
import io.dlt4j.schema.DataType;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ListsTest extends Flight {
    private static final BigDecimal LARGE = new BigDecimal("12345678901234567890.123456789");
    private static final LocalDate DAY = LocalDate.of(2025, 1, 31);

    private static final Resource<JsonNode> CARDS = json(
            "{`id`: 1, `cards`: [{`cardNumber`: `CANARY`, `kind`: `visa`, `uses`: [{`pin`: `CANARY`, `n`: 1}]}]}",
            "{`id`: 2, `cards`: {`cardNumber`: `CANARY`, `kind`: `one`}}",
            "{`id`: 3, `cards`: [{`card_number`: 7, `kind`: `amex`}, {`cardNumber`: {`old`: [`CANARY`]}}]}");

    record Depot(String zipCode) {}

    record Line(BigDecimal price, LocalDate due, Instant at, Depot depot, List<LocalDate> reminders) {}

    record Order(int id, List<Line> lines) {}

    private static final List<Order> ORDERS = List.of(
            new Order(1, List.of(new Line(BigDecimal.ONE, DAY, Instant.EPOCH, new Depot("01"), List.of(DAY)))),
            new Order(2, List.of()),
            new Order(
                    3,
                    List.of(
                            new Line(BigDecimal.TEN, DAY, Instant.EPOCH, new Depot("02"), List.of()),
                            new Line(LARGE, DAY.plusDays(1), Instant.EPOCH, new Depot("03"), List.of(DAY, DAY)))));

    @Test
    void typedListsAreStoredAsInAPlainLoadWhateverTheyPassThrough() {
        Map<String, InFlight> transforms = Map.of(
                "sql", InFlight.sql("FROM records"),
                "sorted",
                        InFlight.of(t ->
                                t.filter(t.json("lines").size().orElse(0).lt(9)).orderBy("id")),
                "batches",
                        InFlight.batches(
                                batch -> batch.filter(row -> !Long.valueOf(2).equals(batch.get("id", row)))),
                "frames", InFlight.frames(frame -> frame));
        List<Resource<?>> all = new ArrayList<>(List.of(Resource.of("orders", ORDERS)));
        transforms.forEach(
                (name, transform) -> all.add(Resource.of(name, ORDERS).transform(transform)));

        builder().build().run(all);

        String values = "SELECT id, price, due, epoch(\"at\"), depot__zip_code, count(value), max(value) FROM %1$s o"
                + " JOIN %1$s__lines l ON l._dlt_parent_id = o._dlt_id"
                + " LEFT JOIN %1$s__lines__reminders r ON r._dlt_parent_id = l._dlt_id GROUP BY ALL ORDER BY ALL";
        assertThat(rows(values.formatted("orders")))
                .hasSize(3)
                .last()
                .asString()
                .contains(LARGE.toString());
        for (String table : transforms.keySet()) {
            assertThat(rows(values.formatted(table))).as(table).isEqualTo(rows(values.formatted("orders")));
            assertThat(columns(table + "__lines")).as(table).isEqualTo(columns("orders__lines"));
            assertThat(columns(table + "__lines__reminders")).as(table).containsExactly("value DATE");
        }
    }

    @Test
    void listsThatSqlMakesKeepTheirTypes() {
        run(Resource.of("orders", ORDERS).transform(InFlight.sql("""
                SELECT list(line.price ORDER BY line.price DESC) AS prices, {'last': max(line.due)} AS due,
                    {'note': '{"a": 1}'::JSON, 'most': max(line.price)} AS mixed
                FROM (SELECT unnest(lines) AS line FROM records)""")));

        assertThat(rows("SELECT value FROM orders__prices WHERE _dlt_list_idx = 0"))
                .containsExactly(LARGE.toString());
        assertThat(columns("orders")).contains("due__last DATE", "mixed__note__a BIGINT");
        assertThat(rows("SELECT COLUMNS('mixed__most') FROM orders").get(0)).contains(LARGE.toString());
    }

    @Test
    void aKeyInsideListsIsDroppedInEverySpellingAndAtAnyDepth() {
        run(CARDS.transform(InFlight.of(t -> t.drop("cards.cardNumber", "cards__uses__pin"))));

        assertThat(columns("users")).containsExactly("id BIGINT", "cards__kind VARCHAR");
        assertThat(columns("users__cards")).containsExactly("kind VARCHAR");
        assertThat(columns("users__cards__uses")).containsExactly("n BIGINT");
        assertThat(rows("SELECT table_name FROM duckdb_tables() WHERE table_name LIKE '%number%'"))
                .isEmpty();
        assertThat(rows("SELECT count(*) FROM users__cards")).containsExactly("3");
    }

    @Test
    void aDroppedKeyIsNotInWhatIsMadeOfItsObject() {
        run(CARDS.transform(InFlight.of(t -> t.drop("cards.cardNumber", "cards.uses")
                .select(t.json("cards").cast(DataType.TEXT).as("whole")))));

        assertThat(rows("SELECT whole FROM users")).hasSize(3).noneMatch(json -> json.contains("CANARY"));
    }

    @Test
    void aKeyThatCannotBeReachedIsRefusedEvenIfOptional() {
        String key = "cards.cardNumber";
        InFlight hashed = InFlight.of(t -> t.mutate(t.text(key).sha256().as(key)));
        InFlight sorted = InFlight.of(t -> t.drop(key).orderBy("id"));
        InFlight dropped = InFlight.of(t -> t.drop(key));

        assertThatThrownBy(() -> run(CARDS.transform(hashed.optional(key))))
                .hasMessageContaining("inside the list cards");
        assertThatThrownBy(() -> run(CARDS.transform(sorted.optional(key))))
                .hasMessageContaining("inside the list cards");
        assertThatThrownBy(() -> run(CARDS.transform(
                        InFlight.of(t -> t.rename("cards", "old").drop("old.kind"))
                                .optional("old.kind"))))
                .hasMessageContaining("a name that the transform gives");
        assertThatThrownBy(() -> run(CARDS.maxTableNesting(0).transform(dropped.optional(key))))
                .hasMessageContaining("inside cards, which is kept whole as JSON");
    }
}
