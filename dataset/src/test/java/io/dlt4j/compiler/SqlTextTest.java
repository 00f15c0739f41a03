package io.dlt4j.compiler;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SqlTextTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "a ';' b",
                "a 'it''s;' b",
                "a '\\' ';'",
                "a E'\\';' b",
                "a \";\"\";\" b",
                "a -- ;'\n b",
                "a /* ; /* ; */ ; */ b",
                "a $$;'$$ b",
                "a $x$ $$; $x$ b",
                "a$b$ $1",
                "like'\\'"
            })
    void aSemicolonEndsAStatementOnlyWhereItIsCode(String statement) {
        assertThat(SqlText.statements(statement + "; next;; -- end")).containsExactly(statement, "next");
    }

    @ParameterizedTest
    @ValueSource(strings = {"a '", "a \";", "a /* ;", "a $$ ;", "a E'\\"})
    void whatIsNeverClosedRunsToTheEnd(String sql) {
        assertThat(SqlText.statements(sql)).containsExactly(sql);
    }

    @Test
    void findsTheKeywordAndTheOutermostSelectList() {
        assertThat(SqlText.keyword("-- delete\n ((with x")).isEqualTo("WITH");
        assertThat(SqlText.selectList("WITH x AS (SELECT a FROM b) select c, \"from\" FROM x WHERE d"))
                .isEqualTo(" c, \"from\" ");
    }

    @Test
    void splitsAScriptAtGoLinesAndKnowsEachStatementsLine() {
        String script =
                "-- one;\r\nSELECT 1\r\n go -- next\r\n\r\nSELECT '\nGO\n', $$;\nGO\n$$,\ngo\nFROM t;\nGO\nSELECT 3";

        assertThat(SqlText.script(script))
                .containsExactly(
                        new SqlText.Statement(2, "SELECT 1"),
                        new SqlText.Statement(5, "SELECT '\nGO\n', $$;\nGO\n$$,\ngo\nFROM t"),
                        new SqlText.Statement(13, "SELECT 3"));
    }

    @Test
    void keepsAnAtomicFunctionBodyWhole() {
        String function =
                "CREATE FUNCTION f() RETURNS int BEGIN ATOMIC SELECT CASE WHEN true THEN 1 END; SELECT 2; END";

        assertThat(SqlText.statements(function + "; SELECT f()")).containsExactly(function, "SELECT f()");
    }
}
