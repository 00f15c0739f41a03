package io.dlt4j.snowflake;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import io.dlt4j.DltException;
import io.dlt4j.Pipeline;
import io.dlt4j.dataset.Dataset;
import io.dlt4j.destination.sql.SqlSession;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Loads and queries through a real pool of one connection. */
class SnowflakePoolTest extends WithStandIn {
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theConnectionGoesBackAsItCame(boolean autoCommit) throws SQLException {
        dataset.execute("CREATE SCHEMA app");
        try (HikariDataSource pool = pool(autoCommit)) {
            List<String> before;
            try (SqlSession own = new SqlSession(pool.getConnection())) {
                own.execute("USE SCHEMA \"TEST\".\"APP\"");
                own.execute("ALTER SESSION SET TIMEZONE = 'Asia/Tokyo', WEEK_START = 7");
                before = parameters(own);
            }
            standIn.logins.clear();
            Pipeline pipeline =
                    dataset.builder().destination(Snowflake.of(pool)).build();

            pipeline.run(items("{'id':1,'seen':'2024-01-01T00:00:00.000001Z'}").merge("id"));
            pipeline.run(items("{'id':1,'seen':'2024-01-02T00:00:00.000001Z'}").merge("id"));
            try (Dataset loaded = Dataset.of(pipeline)) {
                assertThat(loaded.table("items").select("seen").fetch(Instant.class))
                        .containsExactly(Instant.parse("2024-01-02T00:00:00.000001Z"));
            }

            assertThat(standIn.logins).isEmpty();
            Connection connection = pool.getConnection();
            try (SqlSession own = new SqlSession(connection)) {
                assertThat(parameters(own)).isEqualTo(before);
                assertThat(connection.getSchema()).isEqualTo("APP");
                assertThat(connection.getAutoCommit()).isEqualTo(autoCommit);
                assertThatThrownBy(() -> own.execute("SELECT * FROM _dlt_staging_1"))
                        .hasMessageContaining("does not exist");
            }
        }
    }

    @Test
    void halfALoadThatCannotBeRolledBackIsNotLeftForTheNextBorrowerToCommit() throws SQLException {
        dataset.run(items("{'id':1}").replace());
        try (HikariDataSource pool = pool(true)) {
            Pipeline pipeline =
                    dataset.builder().destination(Snowflake.of(pool)).build();
            Refusal cutOff = new Refusal(200_015, "58030", "The test cut the connection.");
            standIn.before = sql -> {
                if (sql.startsWith("COPY")) {
                    standIn.before = refusing("ROLLBACK", cutOff);
                    throw cutOff;
                }
            };
            assertThatThrownBy(() -> pipeline.run(items("{'id':2}").replace())).isInstanceOf(DltException.class);

            try (SqlSession next = new SqlSession(pool.getConnection())) {
                next.execute("CREATE SCHEMA app");
            }
        }
        assertThat(dataset.query("SELECT id FROM items")).containsExactly("1");
    }

    @Test
    void aConnectionInTheMiddleOfATransactionIsRefused() throws SQLException {
        dataset.run(items("{'id':1}"));
        try (Connection open = new SnowflakeUnderTest(standIn.url()).connect(dataset.name())) {
            open.setAutoCommit(false);
            new SqlSession(open).execute("DELETE FROM items");
            Connection shared = proxy(
                    Connection.class,
                    (proxy, method, arguments) ->
                            method.getName().equals("close") ? null : method.invoke(open, arguments));
            Snowflake joining = Snowflake.of(proxy(DataSource.class, (proxy, method, arguments) -> shared));

            assertThatThrownBy(
                            () -> dataset.builder().destination(joining).build().run(items("{'id':2}")))
                    .hasMessageContaining("not committed");
            assertThatThrownBy(() -> joining.withPassword("other")).hasMessageContaining("logs in by itself");
            assertThat(joining).hasToString("snowflake://loader@" + standIn.host() + "/TEST");
        }
        assertThat(dataset.query("SELECT id FROM items")).containsExactly("1");
    }

    private HikariDataSource pool(boolean autoCommit) {
        HikariConfig config = new HikariConfig();
        config.setJdbcUrl("jdbc:snowflake://" + standIn.host());
        config.setMaximumPoolSize(1);
        config.setAutoCommit(autoCommit);
        config.setUsername("loader");
        config.setPassword(StandIn.PASSWORD);
        Map.of(
                        "account", "test",
                        "ssl", "off",
                        "disableOCSPChecks", "true",
                        "disablePlatformDetection", "true",
                        "CLIENT_TELEMETRY_ENABLED", "false",
                        "CLIENT_OUT_OF_BAND_TELEMETRY_ENABLED", "false")
                .forEach((key, value) -> config.addDataSourceProperty(key.toUpperCase(Locale.getDefault()), value));
        return new HikariDataSource(config);
    }

    /** All but AUTOCOMMIT, which JDBC's own call sets. */
    private static List<String> parameters(SqlSession session) throws SQLException {
        return session
                .query(
                        "SHOW PARAMETERS IN SESSION",
                        row -> row.getString(1) + " " + row.getString(2) + " " + row.getString(3))
                .stream()
                .filter(parameter -> !parameter.startsWith("AUTOCOMMIT"))
                .toList();
    }

    private static <T> T proxy(Class<T> type, InvocationHandler handler) {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
    }
}
