package io.dlt4j.internal.batch;

import static org.assertj.core.api.Assertions.assertThat;

import io.dlt4j.Limits;
import io.dlt4j.internal.ArrowMemory;
import io.dlt4j.internal.Json;
import io.dlt4j.internal.decode.BatchBuilder;
import io.dlt4j.internal.decode.Nesting;
import io.dlt4j.internal.decode.ObjectDecoder;
import io.dlt4j.internal.naming.Names;
import io.dlt4j.internal.resource.Hints;
import io.dlt4j.internal.resource.Origin;
import io.dlt4j.schema.Naming;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.junit.jupiter.api.Test;

class FingerprintTest {
    private static Fingerprint of(String json) {
        BatchBuilder batch = new BatchBuilder(
                Origin.named("test"), new Nesting(new Names(Naming.SNAKE_CASE, 100), Hints.NONE), Limits.DEFAULT);
        ObjectDecoder.decode(Json.parse(json.replace('`', '"')), 1, batch);
        try (BufferAllocator allocator = ArrowMemory.open();
                Arena arena = new Arena(allocator)) {
            return Fingerprint.ofRow(batch.build(arena).rows(), 0);
        }
    }

    @Test
    void theOrderOfKeysAndNullsDoNotCount() {
        assertThat(of("{`a`:1,`b`:[{`c`:2,`d`:3}]}")).isEqualTo(of("{`b`:[{`d`:3,`c`:2}],`z`:null,`a`:1}"));
    }

    @Test
    void everythingElseDoes() {
        assertThat(Stream.of(
                                "{`a`:1}",
                                "{`a`:`1`}",
                                "{`a`:[1]}",
                                "{`a`:[1,2]}",
                                "{`a`:[2,1]}",
                                "{`a`:[[1],2]}",
                                "{`a`:1,`b`:2}",
                                "{`a`:2,`b`:1}",
                                "{`a`:{`b`:1}}",
                                "{`a.b`:1}")
                        .map(FingerprintTest::of))
                .doesNotHaveDuplicates();
    }

    /** Stored SCD2 ids and cursors are made of it. */
    @Test
    void itNeverChanges() {
        assertThat(of("{`a`:1,`b`:[{`c`:2.50,`d`:`é`}],`e`:true}"))
                .isEqualTo(new Fingerprint(3585833507655421916L, -2657877000648093131L));
    }
}
