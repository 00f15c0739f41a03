package io.dlt4j.schema;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class NamingTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            HTTPStatusCode | http_status_code
            __typename     | typename
            two__          | two
            class_         | classx
            c___d          | c___d
            ID             | id
            größeInÄ       | größe_in_ä
            Имя Файла      | имя_файла
            名前            | 名前
            नाम            | नाम
            """)
    void snakeCaseIsDltsWithEveryScriptKept(String key, String name) {
        assertThat(Naming.SNAKE_CASE.name(key)).isEqualTo(name);
    }

    @Test
    void bothWaysToWriteAnAccentGiveOneName() {
        assertThat(Naming.SNAKE_CASE.name("cafe\u0301")).isEqualTo("café");
    }

    @ParameterizedTest
    @EnumSource(Naming.class)
    void normalizingTwiceChangesNothing(Naming naming) {
        Random random = new Random(1);
        int[] alphabet = "aZ9_ _-+.\"'\n\u00a0ÉİßΣ名\u0301🙂".codePoints().toArray();
        for (int attempt = 0; attempt < 20_000; attempt++) {
            int[] key = random.ints(random.nextInt(7), 0, alphabet.length)
                    .map(index -> alphabet[index])
                    .toArray();
            String name = naming.name(new String(key, 0, key.length));

            assertThat(naming.name(name))
                    .as(new String(key, 0, key.length))
                    .isEqualTo(name)
                    .isNotBlank();
        }
    }
}
