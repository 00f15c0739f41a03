package io.dlt4j.sql;

import io.dlt4j.testkit.PostgresServer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;

/** The engines that are read from. H2 stands for those without a dialect. */
enum Engine {
    POSTGRES,
    MARIADB,
    SQLITE,
    DUCKDB,
    H2;

    /** The JDBC URL of a new, empty database. */
    String create(Path folder) throws Exception {
        return switch (this) {
            case POSTGRES -> PostgresServer.newDatabase().jdbcUrl();
            case MARIADB -> MariaDbServer.newDatabase();
            case SQLITE -> "jdbc:sqlite:" + folder.resolve("my source.db");
            case DUCKDB -> "jdbc:duckdb:" + folder.resolve("source.duckdb");
            case H2 -> "jdbc:h2:" + folder.resolve("source") + ";DATABASE_TO_UPPER=FALSE";
        };
    }

    /** A query for the numbers from 1 to {@code last}, as the column {@code n}. */
    String series(int last) {
        return switch (this) {
            case POSTGRES, DUCKDB -> "SELECT n FROM generate_series(1, " + last + ") AS s(n)";
            case MARIADB -> "SELECT seq AS n FROM seq_1_to_" + last;
            case SQLITE ->
                "WITH RECURSIVE s(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM s WHERE n < " + last
                        + ") SELECT n FROM s";
            case H2 -> "SELECT X AS n FROM SYSTEM_RANGE(1, " + last + ")";
        };
    }

    static void execute(String url, String... statements) {
        try (Connection connection = DriverManager.getConnection(url)) {
            for (String sql : statements) {
                try (Statement statement = connection.createStatement()) {
                    statement.execute(
                            url.startsWith("jdbc:mariadb") && !sql.contains("{")
                                    ? sql.replace("\"\"", "\0")
                                            .replace('"', '`')
                                            .replace('\0', '"')
                                    : sql);
                }
            }
        } catch (SQLException e) {
            throw new AssertionError(e);
        }
    }
}
