package io.dlt4j.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.dlt4j.DltException;
import io.dlt4j.config.Configuration;
import java.net.URI;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.mariadb.jdbc.MariaDbPoolDataSource;

class ConnectionsTest extends SourceTest {
    private static final String TABLE = "CREATE TABLE t AS SELECT 1 AS n";

    private void assertReads(SqlDatabase database) throws SQLException {
        run(database.table("t").resource().replace());
        assertThat(stored("SELECT n FROM t")).containsExactly("1");
    }

    @Test
    void takesTheUrlsThatDltTakes() throws Exception {
        given(Engine.POSTGRES, TABLE);
        assertReads(SqlDatabase.at(url.replace("jdbc:postgresql://", "postgresql+psycopg2://postgres@")
                .replace("?user=postgres", "")));
        given(Engine.SQLITE, TABLE);
        assertReads(SqlDatabase.at("sqlite:///my source.db", folder));
        assertReads(SqlDatabase.at("sqlite:///" + folder.resolve("my source.db")));
    }

    @Test
    void aPasswordMayHoldAnyCharacterInAUrlOrInTheConfiguration() throws Exception {
        given(Engine.MARIADB, TABLE, "CREATE USER reader IDENTIFIED BY 'p@ss/+ w'", "GRANT SELECT ON *.* TO reader");
        URI address = URI.create(url.substring("jdbc:".length()));
        String prefix = "SOURCES__SQL_DATABASE__CREDENTIALS";
        assertReads(SqlDatabase.configured(Configuration.of(
                Map.of(prefix, "mysql+pymysql://reader:p@ss%2F+%20w@" + address.getAuthority() + address.getPath()),
                folder)));
        assertReads(SqlDatabase.configured(Configuration.of(
                Map.of(
                        prefix + "__DRIVERNAME",
                        "mariadb",
                        prefix + "__HOST",
                        address.getHost(),
                        prefix + "__PORT",
                        Integer.toString(address.getPort()),
                        prefix + "__DATABASE",
                        address.getPath().substring(1),
                        prefix + "__USERNAME",
                        "reader",
                        prefix + "__PASSWORD",
                        "p@ss/+ w"),
                folder)));
        assertThatThrownBy(() -> SqlDatabase.configured(Configuration.of(Map.of(), folder)))
                .hasMessageContaining(prefix);
    }

    /** SERVER is the test's own PostgreSQL, which has no such user. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "postgresql://nobody:CANARY123@SERVER/shop",
                "postgresql://nobody:CANARY123/x@SERVER/shop",
                "postgresql://nobody:CANARY123%@SERVER/shop",
                "postgresql://SERVER/shop;password=CANARY123",
                "jdbc:postgresql://SERVER/shop?user=nobody&password=CANARY123",
                "jdbc:postgresql://SERVER/shop?pasword=CANARY123",
                "jdbc:postgresql://SERVER/shop?connectTimeout=CANARY123",
                "jdbc:mariadb://SERVER/shop?connectTimeout=CANARY123",
                "jdbc:h2:mem:;PASWORD=CANARY123",
                "jdbc:h2:relative;PASSWORD=CANARY123",
                "jdbc:unheard:thin:scott/CANARY123@SERVER",
                "unheard://nobody:CANARY123@SERVER/shop"
            })
    void aSecretIsInNoMessageCauseOrName(String form) throws Exception {
        String bad = form.replace(
                "SERVER",
                java.net
                        .URI
                        .create(Engine.POSTGRES.create(folder).substring("jdbc:".length()))
                        .getAuthority());
        List<String> shown = new ArrayList<>();
        DltException failure = assertThrows(DltException.class, () -> {
            SqlDatabase database = SqlDatabase.at(bad);
            shown.add(database + " " + database.schema() + " " + database.table("t"));
            run(database.table("t").resource());
        });
        assertThat(shown + ExceptionUtils.getStackTrace(failure)).doesNotContain("CANARY123");
    }

    @Test
    void aMissingDriverFileOrOptionIsNamed() throws Exception {
        assertThat(refused(SqlDatabase.at("jdbc:unheard:db").table("t").resource()))
                .hasMessageContainingAll("no JDBC driver for unheard", "class path");
        for (String engine : List.of("sqlite", "duckdb")) {
            assertThat(refused(SqlDatabase.at(engine + ":misspelt.db", folder)
                            .table("t")
                            .resource()))
                    .hasMessageContaining("misspelt.db");
            assertThat(folder.resolve("misspelt.db")).doesNotExist();
        }
        given(Engine.POSTGRES);
        assertThat(refused(SqlDatabase.at(url + "&sslmdoe=require").table("t").resource()))
                .hasMessageContaining("Did you mean \"sslmode\"");
    }

    @Test
    void aPoolOfOneIsEnoughAndGetsItsConnectionBackAsItWas() throws Exception {
        given(Engine.MARIADB, "CREATE TABLE t AS " + Engine.MARIADB.series(100));
        try (MariaDbPoolDataSource pool =
                new MariaDbPoolDataSource(url + "&maxPoolSize=1&forceConnectionTimeZoneToSession=false")) {
            pipeline()
                    .threads(4)
                    .build()
                    .run(SqlDatabase.of(pool).table("t").ranges("n", 4).resource());
            try (Connection connection = pool.getConnection();
                    ResultSet session = connection
                            .createStatement()
                            .executeQuery("SELECT concat(@@time_zone, ' ', @@autocommit + 0)")) {
                session.next();
                assertThat(session.getString(1)).isEqualTo("+08:00 1");
            }
        }
        assertThat(stored("SELECT count(*) FROM t")).containsExactly("100");
    }

    @Test
    void aUserWhoMaySeeOnlySomeColumnsReadsThose() throws Exception {
        given(
                Engine.POSTGRES,
                "CREATE TABLE t AS SELECT 1 AS n, 2 AS hidden",
                "CREATE ROLE partial LOGIN",
                "GRANT SELECT (n) ON t TO partial");
        run(SqlDatabase.at(url.replace("user=postgres", "user=partial"))
                .table("t")
                .excludeColumns("hidden")
                .resource());
        assertThat(stored("SELECT n FROM t")).containsExactly("1");
    }

    @Test
    void cancellingARunStopsItsStatementInTheServer() throws Exception {
        SqlDatabase database = given(Engine.POSTGRES, TABLE);
        FutureTask<DltException> outcome = new FutureTask<>(() ->
                refused(database.query("SELECT pg_sleep(600)::text AS x FROM t").resource("slow")));
        Thread running = new Thread(outcome);
        running.start();
        execute("""
                SET statement_timeout = '60s';
                DO $$ BEGIN
                  WHILE NOT EXISTS (SELECT FROM pg_stat_activity WHERE wait_event = 'PgSleep' AND application_name = 'dlt4j') LOOP
                    PERFORM pg_sleep(0.05), pg_stat_clear_snapshot();
                  END LOOP;
                END $$""");
        running.interrupt();
        assertThat(outcome.get().kind()).isEqualTo(DltException.Kind.CANCELLED);
        execute("SET lock_timeout = '60s'; DROP TABLE t");
    }

    @Test
    void aQueryCannotWrite() throws Exception {
        SqlDatabase database = given(Engine.POSTGRES, "CREATE SEQUENCE s");
        assertThat(refused(database.query("SELECT nextval('s')").resource("q"))).hasMessageContaining("read-only");
    }

    @Test
    void noTransactionOutlastsARunThatEndsOrFails() throws Exception {
        SqlDatabase database = given(Engine.POSTGRES, "CREATE TABLE t AS " + Engine.POSTGRES.series(100));
        run(database.table("t").ranges("n", 4).resource());
        refused(database.table("t")
                .ranges("n", 4)
                .resource()
                .filter(row -> row.get("missing").equals(1)));
        execute("BEGIN; LOCK TABLE t NOWAIT; COMMIT");
    }
}
