package io.dlt4j.sql;

import static java.util.Objects.requireNonNull;

import io.dlt4j.DltException;
import io.dlt4j.internal.Spelling;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;

/** Finds the driver for a JDBC URL, and connects with the options that reading needs. The user's own override them. */
final class Drivers {
    private static final Map<String, String> ARTIFACTS = Map.of(
            "postgresql", "org.postgresql:postgresql",
            "mariadb", "org.mariadb.jdbc:mariadb-java-client",
            "mysql", "org.mariadb.jdbc:mariadb-java-client or com.mysql:mysql-connector-j",
            "sqlite", "org.xerial:sqlite-jdbc",
            "duckdb", "org.duckdb:duckdb_jdbc");

    private static final Map<String, Map<String, String>> DEFAULTS = Map.of(
            // A negative threshold has results sent in binary from the first statement on.
            "postgresql", Map.of("ApplicationName", "dlt4j", "tcpKeepAlive", "true", "prepareThreshold", "-1"),
            "mariadb", Map.of("allowLocalInfile", "false"),
            "mysql", Map.of("useCursorFetch", "true", "tinyInt1isBit", "false"),
            // Read only, so that a misspelt name makes no new file.
            "sqlite", Map.of("open_mode", "1"),
            "duckdb", Map.of("duckdb.read_only", "true"));

    private Drivers() {}

    static Connection connect(String url, Map<String, String> options) throws SQLException {
        String engine = url.split(":", 3)[1];
        if (engine.equals("mysql")
                && find(url).isEmpty()
                && find("jdbc:mariadb://host/").isPresent()) {
            return connect(url.replaceFirst("mysql", "mariadb"), options);
        }
        Driver driver = find(url)
                .orElseThrow(
                        () -> new DltException(
                                DltException.Kind.INVALID_CONFIGURATION,
                                "There is no JDBC driver for " + engine + " that takes this URL.",
                                "Add " + ARTIFACTS.getOrDefault(engine, "the driver")
                                        + " to the class path or, for the command line, put its jar in the folder that DLT4J_DRIVERS names."));
        Properties properties = new Properties();
        properties.putAll(DEFAULTS.getOrDefault(engine, Map.of()));
        if (engine.equals("postgresql")) {
            requireKnown(options.keySet(), driver.getPropertyInfo(url, properties));
        }
        properties.putAll(options);
        return engine.equals("duckdb")
                ? duckDb(driver, url, properties)
                : requireNonNull(driver.connect(url, properties));
    }

    private static Optional<Driver> find(String url) {
        try {
            return Optional.of(DriverManager.getDriver(url));
        } catch (SQLException none) {
            return Optional.empty();
        }
    }

    /** The driver ignores an option that it does not know, so a misspelt {@code sslmode} would go unnoticed. */
    private static void requireKnown(Set<String> options, DriverPropertyInfo[] properties) {
        List<String> known =
                Arrays.stream(properties).map(property -> property.name).toList();
        for (String option : options) {
            if (!known.contains(option)) {
                throw new DltException(
                        DltException.Kind.INVALID_CONFIGURATION,
                        "The driver has no option \"" + option + "\".",
                        Spelling.suggest(option, known));
            }
        }
    }

    /** A JVM can open a file in one way only, and may have it open for writing already. */
    private static Connection duckDb(Driver driver, String url, Properties readOnly) throws SQLException {
        Connection connection;
        try {
            connection = requireNonNull(driver.connect(url, readOnly));
        } catch (SQLException e) {
            if (!String.valueOf(e.getMessage()).matches("(?s).*(different configuration|in-memory database).*")) {
                throw e;
            }
            connection = requireNonNull(driver.connect(url, new Properties()));
        }
        try (Statement statement = connection.createStatement()) {
            statement.execute("SET GLOBAL autoinstall_known_extensions = false");
            return connection;
        } catch (SQLException e) {
            connection.close();
            throw e;
        }
    }
}
