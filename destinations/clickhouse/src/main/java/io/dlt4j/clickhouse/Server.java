package io.dlt4j.clickhouse;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import com.clickhouse.client.api.Client;
import com.clickhouse.client.api.insert.InsertResponse;
import com.clickhouse.client.api.insert.InsertSettings;
import com.clickhouse.client.api.query.QueryResponse;
import com.clickhouse.client.api.query.QuerySettings;
import com.clickhouse.data.ClickHouseFormat;
import com.clickhouse.jdbc.ConnectionImpl;
import com.fasterxml.jackson.databind.DeserializationFeature;
import io.dlt4j.DltException;
import io.dlt4j.internal.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A client of the server, with settings that every one of its statements carries. Statements go past the JDBC layer,
 * which would rewrite them. Closing it drops its connections, and so ends a result that is still being sent.
 */
final class Server implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Server.class);

    /** In place of the defaults, and of a profile's values, that drop or change data without a word. */
    private static final Map<String, String> SAFE = settings("""
            input_format_null_as_default=0 insert_null_as_default=0 input_format_arrow_allow_missing_columns=0
            async_insert=0 insert_deduplicate=0 deduplicate_insert=disable deduplicate_insert_select=disable
            mutations_sync=2 lightweight_deletes_sync=2 alter_sync=2 apply_deleted_mask=1
            date_time_overflow_behavior=throw session_timezone=UTC use_query_cache=0
            read_overflow_mode=throw set_overflow_mode=throw join_overflow_mode=throw group_by_overflow_mode=throw
            sort_overflow_mode=throw distinct_overflow_mode=throw result_overflow_mode=throw timeout_overflow_mode=throw
            limit=0 offset=0 transform_null_in=0 max_query_size=268435456""");

    private final ConnectionImpl connection;
    private final Client client;
    private volatile @Nullable String running;

    /** Calls to a server. */
    interface Work<T> {
        T run() throws SQLException;
    }

    /** Connects to nothing yet. */
    Server(Address address, Map<String, String> settings) {
        Properties properties = new Properties();
        properties.putAll(settings("""
                client_name=dlt4j server_time_zone=UTC server_version=26.7
                retry=0 connection_timeout=10000 socket_keepalive=true http_keep_alive_timeout=2000 compress=false"""));
        properties.putAll(address.login());
        Stream.of(SAFE, settings)
                .forEach(each -> each.forEach((name, value) -> properties.put("clickhouse_setting_" + name, value)));
        try {
            connection = new ConnectionImpl(address.jdbcUrl(), properties);
            client = connection.getClient();
        } catch (SQLException e) {
            throw ClickHouseErrors.explain("connect to " + address, e);
        }
    }

    /** Reads NAME=VALUE pairs with white space between them. */
    static Map<String, String> settings(String pairs) {
        return Pattern.compile("(\\w+)=(\\S+)")
                .matcher(pairs)
                .results()
                .collect(toMap(pair -> pair.group(1), pair -> pair.group(2)));
    }

    Connection connection() {
        return connection;
    }

    /** Runs a statement to its end, and returns how many rows it inserted. */
    long execute(String sql) throws SQLException {
        return execute(sql, new QuerySettings());
    }

    long execute(String sql, QuerySettings settings) throws SQLException {
        return call(() -> {
            try (QueryResponse response =
                    start(sql, settings.waitEndOfQuery(true).setFormat(ClickHouseFormat.TabSeparated))) {
                return response.getWrittenRows();
            }
        });
    }

    /** A small result, each row as a record whose components are named as the columns are. */
    <T> List<T> rows(String sql, Class<T> type) throws SQLException {
        return rows(sql, type, new QuerySettings());
    }

    <T> List<T> rows(String sql, Class<T> type, QuerySettings settings) throws SQLException {
        return call(() -> {
            try (QueryResponse response =
                    start(sql, settings.waitEndOfQuery(true).setFormat(ClickHouseFormat.JSONEachRow))) {
                return Json.MAPPER
                        .readerFor(type)
                        .without(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                        .<T>readValues(response.getInputStream())
                        .readAll();
            }
        });
    }

    /** The result of a query as the server sends it. It ends when this client is closed. */
    InputStream stream(String sql, QuerySettings settings) throws SQLException {
        return call(() -> start(sql, settings).getInputStream());
    }

    /**
     * Sends the batches as one Arrow stream, and returns how many rows were stored.
     *
     * @param columns quoted; none if the batches have all of the table's
     * @throws IOException if the batches cannot be read
     */
    long insert(String table, List<String> columns, ArrowReader batches) throws SQLException, IOException {
        InsertSettings settings =
                new InsertSettings().setQueryId(announce(null)).compressClientRequest(true);
        try {
            return call(() -> {
                try (InsertResponse response = client.insert(
                                table, columns, body -> write(batches, body), ClickHouseFormat.ArrowStream, settings)
                        .get()) {
                    return response.getWrittenRows();
                }
            });
        } catch (SQLException e) {
            UncheckedIOException unreadable = ExceptionUtils.throwableOfType(e, UncheckedIOException.class);
            if (unreadable != null) {
                throw requireNonNull(unreadable.getCause());
            }
            throw e;
        }
    }

    /** Hangs up on the statement that is being waited for. Safe to call from any thread. */
    void cancel() {
        String id = running;
        if (id != null) {
            client.cancelTransportRequest(id);
        }
    }

    @Override
    public void close() {
        client.close();
    }

    private QueryResponse start(String sql, QuerySettings settings) throws ExecutionException, InterruptedException {
        LOG.trace("{}", sql);
        return client.query(sql, settings.setQueryId(announce(settings.getQueryId())))
                .get();
    }

    private String announce(@Nullable String given) {
        String id = given == null ? "dlt4j-" + UUID.randomUUID() : given;
        running = id;
        return id;
    }

    private static void write(ArrowReader batches, OutputStream body) throws IOException {
        // Only a stream that is whole gets its end.
        ArrowStreamWriter writer = new ArrowStreamWriter(batches.getVectorSchemaRoot(), null, body);
        writer.start();
        while (next(batches)) {
            writer.writeBatch();
        }
        writer.close();
    }

    private static boolean next(ArrowReader batches) {
        try {
            return batches.loadNextBatch();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private <T> T call(Callable<T> request) throws SQLException {
        try {
            return request.call();
        } catch (Exception e) {
            if (e instanceof InterruptedException) {
                Thread.currentThread().interrupt();
            }
            DltException explained = ExceptionUtils.throwableOfType(e, DltException.class);
            if (explained != null) {
                throw explained;
            }
            throw new SQLException(e.getMessage(), e);
        } finally {
            running = null;
        }
    }
}
