package io.dlt4j.transforms;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScriptTest {
    @Test
    void splitsAtSemicolonsAndGoLinesOutsideOfStringsCommentsAndDollarQuotes() {
        Script script = Script.parse("a.sql", """
                -- first; of all
                SELECT ';', "a;b";;
                SELECT $body$
                GO
                ; $body$ /* ;
                GO */
                  go  -- ends it
                SELECT 1 AS
                  gone; SELECT 2
                GO
                -- nothing more""".replace("\n", "\r\n"));

        assertThat(script.statements()).extracting(Script.Statement::line).containsExactly(2, 3, 8, 9);
        assertThat(script.statements())
                .extracting(statement -> statement.text().replace("\r\n", " "))
                .containsExactly(
                        "SELECT ';', \"a;b\"",
                        "SELECT $body$ GO ; $body$ /* ; GO */",
                        "SELECT 1 AS   gone",
                        "SELECT 2");
    }

    @Test
    void readsAFileWithAByteOrderMarkAndNamesAnotherEncoding(@TempDir Path folder) throws IOException {
        Path marked = Files.writeString(folder.resolve("marked.sql"), "\uFEFFSELECT 'ä'");
        Path latin = Files.writeString(folder.resolve("latin.sql"), "SELECT 'ä'", ISO_8859_1);

        assertThat(Script.read(marked).statements().get(0).text()).isEqualTo("SELECT 'ä'");
        assertThatThrownBy(() -> Script.read(latin)).hasMessageContaining("latin.sql is not in UTF-8");
        assertThatThrownBy(() -> Script.read(folder.resolve("none.sql"))).hasMessageContaining("none.sql");
    }
}
