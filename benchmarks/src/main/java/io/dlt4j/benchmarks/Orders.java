package io.dlt4j.benchmarks;

import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.function.UnaryOperator;

/** The nested orders of {@code orders.py}, and the three tables that they make. */
final class Orders {
    static final List<String> TABLES = List.of("orders", "orders__items", "orders__tags");

    private Orders() {}

    static Path file(Bench bench) throws Exception {
        String script = bench.scripts().resolve("orders.py").toString();
        return bench.input(
                "orders-" + bench.orders() + ".jsonl",
                file -> Measurement.of(new ProcessBuilder("python3", script, Integer.toString(bench.orders()))
                        .redirectOutput(file.toFile())));
    }

    /** What {@code dlt4j load} stored in this folder, given no destination. */
    static List<Rows> loadedIn(Path folder) throws SQLException {
        return rows("jdbc:duckdb:" + folder.resolve("dlt4j.duckdb"), "data");
    }

    /** Every value of the tables but the ids of rows and loads, which differ from run to run. */
    static List<Rows> rows(String jdbcUrl, String schema) throws SQLException {
        return rows(jdbcUrl, table -> schema + "." + table);
    }

    /** The same, given the SQL for each table. */
    static List<Rows> rows(String jdbcUrl, UnaryOperator<String> tables) throws SQLException {
        return Rows.of(
                jdbcUrl,
                List.of(
                        "select id, ref, status, note, created_at, updated_at, amount, active, coupon, user__id, user__name,"
                                + " user__email, user__address__city, user__address__zip from "
                                + tables.apply("orders"),
                        "select sku, title, qty, price, _dlt_list_idx from " + tables.apply("orders__items"),
                        "select value, _dlt_list_idx from " + tables.apply("orders__tags")));
    }
}
