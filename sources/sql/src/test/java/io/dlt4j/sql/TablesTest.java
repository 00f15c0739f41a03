package io.dlt4j.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dlt4j.Resource;
import io.dlt4j.Source;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TablesTest extends SourceTest {
    private SqlDatabase shop(Engine engine) throws Exception {
        return given(
                engine,
                "CREATE TABLE order_lines (note varchar(20), line int NOT NULL, order_id int NOT NULL, PRIMARY KEY (order_id, line))",
                "CREATE TABLE orderxlines (id int PRIMARY KEY)",
                "CREATE TABLE users (id int PRIMARY KEY, name varchar(20), email varchar(20))",
                "CREATE VIEW user_names AS SELECT name FROM users",
                "INSERT INTO order_lines VALUES ('a', 1, 1), ('b', 2, 1)",
                "INSERT INTO users VALUES (1, 'Ada', 'a@x'), (2, 'O''Neil', 'o@x')");
    }

    @ParameterizedTest
    @EnumSource
    void aTableMergesByTheKeyInItsMetadata(Engine engine) throws Exception {
        Resource<?> lines = shop(engine).table("ORDER_LINES").resource().merge();
        run(lines);
        execute("UPDATE order_lines SET note = 'c' WHERE line = 2", "DELETE FROM order_lines WHERE line = 1");
        run(lines);
        assertThat(stored("SELECT order_id, line, note FROM order_lines ORDER BY line"))
                .containsExactly("1|1|a", "1|2|c");
    }

    @ParameterizedTest
    @EnumSource
    void columnsConditionsAndQueriesChooseWhatIsRead(Engine engine) throws Exception {
        SqlDatabase shop = shop(engine);
        run(
                shop.table("users")
                        .columns("NAME")
                        .where("id > ? OR name = ? -- either", 5, "O'Neil")
                        .where("id < 9")
                        .resource(),
                shop.table("users").excludeColumns("email").resource("masked"),
                shop.query("SELECT name FROM users WHERE id <= ? ORDER BY id DESC -- newest first\n;\n", 2)
                        .resource("newest")
                        .limit(1));
        assertThat(columns("users")).containsExactly("name VARCHAR");
        assertThat(columns("masked")).hasSize(2).noneMatch(column -> column.startsWith("email"));
        assertThat(stored("SELECT name FROM users UNION ALL SELECT name FROM newest"))
                .containsExactly("O'Neil", "O'Neil");
    }

    @ParameterizedTest
    @EnumSource
    void aSchemaGivesTheTablesThatMatch(Engine engine) throws Exception {
        SqlDatabase shop = shop(engine);
        assertThat(shop.schema().source().resources())
                .extracting(Resource::name)
                .containsExactly("order_lines", "orderxlines", "users");
        assertThat(shop.schema().includeViews().include("U*").source().resources())
                .extracting(Resource::name)
                .containsExactly("user_names", "users");
        Source source = shop.schema()
                .include("order*", "users")
                .exclude("order_*")
                .source()
                .withEach(Resource::merge);
        run(source);
        run(source);
        assertThat(tables()).containsExactly("orderxlines", "users");
        assertThat(stored("SELECT count(*) FROM users")).containsExactly("2");
        assertThatThrownBy(() -> shop.schema().include("usres").source())
                .hasMessageContaining("Did you mean \"users\"?");
    }

    @ParameterizedTest
    @EnumSource
    void namesStayNames(Engine engine) throws Exception {
        SqlDatabase database = given(
                engine,
                "CREATE TABLE \"it's a \"\"list\"\"\" (\"select\" int PRIMARY KEY, \"a.b? %s\" date)",
                "INSERT INTO \"it's a \"\"list\"\"\" VALUES (1, '2024-01-02')");
        Resource<?> odd =
                database.table("it's a \"list\"").resource("odd").merge().incremental("a.b? %s");
        run(odd);
        run(odd);
        assertThat(stored("SELECT * EXCLUDE (_dlt_id, _dlt_load_id) FROM odd")).containsExactly("1|2024-01-02");
    }

    @ParameterizedTest
    @EnumSource
    void aMistakeNamesItsPlaceAndLoadsNothing(Engine engine) throws Exception {
        SqlDatabase shop = shop(engine);
        assertThat(refused(shop.table("user").resource()))
                .hasMessageContainingAll("no table \"user\"", "Nothing was loaded", "\"users\"");
        assertThat(refused(shop.table("users").excludeColumns("emial").resource()))
                .hasMessageContainingAll("the table users", "\"email\"?");
        assertThat(refused(shop.table("users").resource().incremental("nmae"))).hasMessageContaining("\"name\"?");
        assertThat(refused(shop.table("users").ranges("name", 2).resource())).hasMessageContaining("Cannot split");
        assertThat(refused(shop.query("SELECT nothing_such FROM users").resource("q")))
                .hasMessageContainingAll("Cannot read the query", "nothing_such");
        assertThat(refused(shop.table("order_lines").columns("line").resource().merge()))
                .hasMessageContaining("without a key");
    }

    @Test
    void otherSchemasAndPartitionedTablesAreReadOnce() throws Exception {
        SqlDatabase database = given(
                Engine.POSTGRES,
                "CREATE SCHEMA a_b; CREATE SCHEMA axb; CREATE TABLE axb.other (id int)",
                "CREATE TABLE a_b.events (id int PRIMARY KEY) PARTITION BY RANGE (id)",
                "CREATE TABLE a_b.events_1 PARTITION OF a_b.events DEFAULT; INSERT INTO a_b.events VALUES (1)");
        run(database.schema("a_b").source(), database.table("a_b.events_1").resource("part"));
        assertThat(tables()).containsExactly("events", "part");
        assertThat(stored("SELECT id FROM events UNION ALL SELECT id FROM part"))
                .containsExactly("1", "1");

        execute("CREATE TABLE a_b.\"Events\" (id int)");
        assertThatThrownBy(() -> database.schema("a_b").source()).hasMessageContaining("would be loaded into one");
        assertThat(refused(database.query("SELECT 1 AS a, 2 AS a").resource("q")))
                .hasMessageContaining("another name with AS");
    }

    @Test
    void anotherMariaDbDatabaseIsASchema() throws Exception {
        SqlDatabase database = given(
                Engine.MARIADB,
                "CREATE DATABASE elsewhere",
                "CREATE TABLE elsewhere.t (id int PRIMARY KEY)",
                "INSERT INTO elsewhere.t VALUES (1)");
        run(database.table("elsewhere", "t").resource().merge());
        assertThat(stored("SELECT id FROM t")).containsExactly("1");
    }

    @Test
    void aSqliteKeyWithNullsIsNoKey() throws Exception {
        run(given(Engine.SQLITE, "CREATE TABLE t (code text PRIMARY KEY)", "INSERT INTO t VALUES ('a'), (NULL), (NULL)")
                .table("t")
                .resource());
        assertThat(stored("SELECT count(*) FROM t")).containsExactly("3");
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRES", "MARIADB", "SQLITE", "DUCKDB"})
    void aLimitEndsAResultThatNoMemoryWouldHold(Engine engine) throws Exception {
        String wide = engine == Engine.SQLITE ? "hex(zeroblob(5000))" : "repeat('0', 10000)";
        String series = "(" + engine.series(30_000) + ")";
        SqlDatabase database = given(engine, "CREATE TABLE t AS SELECT n FROM " + series + " s")
                .connections(1);
        SqlRows endless = database.query("SELECT a.n, " + wide + " AS wide FROM t a, t b");
        run(endless.resource("first").limit(3), endless.resource("second").limit(3));
        assertThat(stored("SELECT length(wide) FROM first UNION ALL SELECT length(wide) FROM second"))
                .hasSize(6)
                .containsOnly("10000");
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRES", "MARIADB", "SQLITE", "DUCKDB"})
    void aFailureEarlyOrLateInAResultIsNoShortLoad(Engine engine) throws Exception {
        SqlDatabase database = given(engine, "CREATE TABLE t AS SELECT n FROM (" + engine.series(200_000) + ") s");
        for (int bad : List.of(1, 199_999)) {
            String overflow = "abs(-9223372036854775807 - CASE WHEN n = " + bad + " THEN 1 ELSE 0 END)";
            assertThat(refused(database.query("SELECT " + overflow + " AS x FROM t")
                                    .resource("q"))
                            .getMessage())
                    .containsPattern("(?i)overflow|out of range")
                    .contains("Nothing was loaded");
        }
    }

    @Test
    void theDestinationsOwnFileCanBeTheSource() throws Exception {
        run(Resource.of("numbers", List.of(Map.of("n", 1))));
        run(SqlDatabase.at("duckdb:target.duckdb", folder)
                .table("raw.numbers")
                .columns("n")
                .resource("copy"));
        assertThat(stored("SELECT n FROM copy")).containsExactly("1");
    }
}
