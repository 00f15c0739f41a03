package io.dlt4j.transforms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.dlt4j.Resource;
import io.dlt4j.schema.DataType;
import java.io.IOException;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.arrow.vector.SmallIntVector;
import org.apache.arrow.vector.types.pojo.Schema;
import org.dflib.Exp;
import org.junit.jupiter.api.Test;

class FunctionsTest extends Flight {
    private static final Resource<JsonNode> USERS = json(
            "{`userId`: 1, `name`: `Ada`, `tags`: [`x`]}",
            "{`userId`: 2, `name`: `Bo`, `tags`: [`y`]}",
            "{`userId`: 3, `name`: `Cy`, `age`: 30, `tags`: [`z`]}");

    @Test
    void aFunctionSeesTheSameColumnsInEveryBatchOfEvolvingJson() {
        Set<Schema> schemas = new HashSet<>();
        run(USERS.transform(InFlight.batches(batch -> {
            schemas.add(batch.root().getSchema());
            return batch.append("known", DataType.BOOL, row -> batch.get("age", row) != null)
                    .filter(row -> !"Bo".equals(batch.get("name", row)))
                    .drop("name", "age");
        })));

        assertThat(schemas).hasSize(1);
        assertThat(columns("users")).containsExactly("user_id BIGINT", "known BOOLEAN");
        assertThat(
                        rows(
                                "SELECT user_id, known, value FROM users u JOIN users__tags t ON t._dlt_parent_id = u._dlt_id ORDER BY 1"))
                .containsExactly("1|false|x", "3|true|z");
    }

    @Test
    void typedRecordsStreamAndAFunctionCanAppendItsOwnVector() {
        record User(int id) {}
        AtomicInteger read = new AtomicInteger();
        run(Resource.of("users", IntStream.range(0, 3).mapToObj(id -> new User(read.incrementAndGet())))
                .transform(InFlight.batches(batch -> {
                    SmallIntVector soFar = new SmallIntVector("read", batch.allocator());
                    IntStream.range(0, batch.rowCount()).forEach(row -> soFar.setSafe(row, read.get()));
                    soFar.setValueCount(batch.rowCount());
                    return batch.append(soFar);
                })));

        assertThat(columns("users")).containsExactly("id INTEGER", "read SMALLINT");
        assertThat(rows("SELECT id, read FROM users ORDER BY 1")).containsExactly("1|2", "2|2", "3|3");
    }

    @Test
    void aFrameKeepsTypesAndChildren() {
        try (SqlTask.Result source = SqlTask.of(
                        "source", "SELECT n::INTEGER n, 1.50::DECIMAL(7,2) spent FROM range(3) t(n)")
                .run()) {
            run(source.relation()
                    .toResource("typed")
                    .transform(InFlight.frames(
                            frame -> frame.rows(Exp.$long("n").gt(0L))
                                    .select()
                                    .cols("half")
                                    .merge(Exp.$long("n").mapVal(n -> n / 2.0)))));
        }
        run(USERS.transform(
                InFlight.frames(frame -> frame.rows(Exp.$str("name").eq("Cy")).select())));

        assertThat(columns("typed")).containsExactly("n INTEGER", "spent DECIMAL(7,2)", "half DOUBLE");
        assertThat(rows("SELECT n, spent, half FROM typed ORDER BY 1")).containsExactly("1|1.50|0.5", "2|1.50|1.0");
        assertThat(rows("SELECT user_id, value FROM users, users__tags")).containsExactly("3|z");
    }

    @Test
    void aFunctionThatThrowsOrLosesAValueFailsTheRunAndLeavesTheLastGoodTable() throws IOException {
        run(USERS);
        RuntimeException thrown = new IllegalStateException("no luck");

        assertThatThrownBy(() -> run(USERS.replace().transform(InFlight.batches(batch -> {
                    throw thrown;
                }))))
                .hasMessageContainingAll("Cannot transform users.", "line 1", "no luck", "Nothing was loaded.")
                .hasCause(thrown);
        assertThatThrownBy(() ->
                        run(USERS.transform(InFlight.batches(batch -> batch.append("n", DataType.BIGINT, row -> 1.5)))))
                .hasMessageContaining("is no bigint");
        assertThatThrownBy(() -> run(USERS.transform(InFlight.batches(batch -> batch.drop("nme")))))
                .hasMessageContaining("Did you mean \"name\"");

        assertThat(rows("FROM users")).hasSize(3);
        assertThat(workFiles()).isEmpty();
    }
}
