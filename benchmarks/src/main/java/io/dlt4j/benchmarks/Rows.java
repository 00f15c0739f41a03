package io.dlt4j.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.codec.digest.MurmurHash3;

/** A query's result, summed up so that the order of its rows makes no difference. */
record Rows(long count, long checksum) {
    private static final int FETCH_SIZE = 10_000;

    static List<Rows> of(String jdbcUrl, List<String> queries) throws SQLException {
        List<Rows> results = new ArrayList<>();
        try (Connection connection = DriverManager.getConnection(jdbcUrl);
                Statement statement = connection.createStatement()) {
            // Without both, PostgreSQL's driver holds a whole result in memory.
            connection.setAutoCommit(false);
            statement.setFetchSize(FETCH_SIZE);
            for (String query : queries) {
                try (ResultSet result = statement.executeQuery(query)) {
                    results.add(of(result));
                }
            }
        }
        return results;
    }

    private static Rows of(ResultSet result) throws SQLException {
        int columns = result.getMetaData().getColumnCount();
        long count = 0;
        long checksum = 0;
        while (result.next()) {
            StringBuilder row = new StringBuilder();
            for (int column = 1; column <= columns; column++) {
                row.append(result.getObject(column)).append('\0');
            }
            count++;
            checksum += MurmurHash3.hash128x64(row.toString().getBytes(UTF_8))[0];
        }
        return new Rows(count, checksum);
    }
}
