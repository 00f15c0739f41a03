package io.dlt4j.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dlt4j.DltException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GlobTest {
    private Path folder;

    @BeforeEach
    void writeFiles(@TempDir Path temporary) throws IOException {
        folder = temporary.resolve("shop [old]");
        for (String file : List.of(
                "b.json",
                "a.json",
                "._a.json",
                "c[1].json",
                "x/d.json",
                "x/_SUCCESS",
                "x/~$d.json",
                "x/y/e.json",
                "x/.z/f.json",
                "g.json/h.txt")) {
            Files.createDirectories(folder.resolve(file).getParent());
            Files.createFile(folder.resolve(file));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            *.json        | a.json b.json c[1].json
            {b,a}.js?n    | a.json b.json
            c[1].json     | c[1].json
            ._*           | ._a.json
            */*.json      | x/d.json
            x/**/*.json   | x/d.json x/y/e.json
            x/**          | x/d.json x/y/e.json
            **/e.json     | x/y/e.json
            """)
    void matchesAsAShellDoesInTheOrderOfThePaths(String pattern, String expected) throws IOException {
        for (Glob glob : List.of(new Glob(folder, pattern), new Glob(Path.of("elsewhere"), folder + "/" + pattern))) {
            assertThat(glob.files())
                    .map(file -> folder.relativize(file.path()).toString())
                    .containsExactly(expected.split(" "));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            *.jsonl      | No file matches
            orders.json  | There is no file
            x            | is a folder. Name its files with a glob, such as x/*.jsonl.
            [z-a].json   | is not a glob
            """)
    void findingNothingIsAnError(String pattern, String message) {
        assertThatThrownBy(() -> new Glob(folder, pattern).files())
                .isInstanceOf(DltException.class)
                .hasMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            exports/Orders.jsonl.GZ       | Orders
            exports/orders-*.jsonl        | orders
            orders.snappy.parquet         | orders
            orders/*.zstd.parquet         | orders
            [0-9]*_orders.{json,jsonl}    | orders
            exports/**/*.json*            | exports
            c[1].json                     | c[1]
            """)
    void isNamedAfterWhatItsMatchesShare(String pattern, String name) {
        assertThat(FileSet.at(pattern, folder).name()).contains(name);
    }

    @Test
    void filesWithDifferentNamesHaveNoName() {
        assertThat(FileSet.at("a.json").and(FileSet.at("b.json")).name()).isEmpty();
    }
}
