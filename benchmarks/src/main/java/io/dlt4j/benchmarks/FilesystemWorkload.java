package io.dlt4j.benchmarks;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;

/** Nested orders from JSON Lines into Parquet files, against DuckDB's {@code COPY} of tables written out by hand. */
record FilesystemWorkload(Bench bench, Path orders) implements Workload {
    FilesystemWorkload(Bench bench) throws Exception {
        this(bench, Orders.file(bench));
    }

    @Override
    public Run ours(Path folder) throws Exception {
        return new Run(
                bench.dlt4j(folder, "load", orders, "--table", "orders", "--destination", "file:lake"),
                () -> rows(folder.resolve("lake/data"), "/*.parquet"));
    }

    @Override
    public Run baseline(Path folder) throws Exception {
        Files.createSymbolicLink(folder.resolve("orders.jsonl"), orders);
        return new Run(
                bench.java(
                        folder, DuckDbScript.class, ":memory:", bench.scripts().resolve("orders-to-parquet.sql")),
                () -> rows(folder, ".parquet"));
    }

    @Override
    public double target() {
        return 2.5;
    }

    private static List<Rows> rows(Path folder, String suffix) throws SQLException {
        return Orders.rows(
                "jdbc:duckdb:", table -> "'" + folder.resolve(table).toString().replace("'", "''") + suffix + "'");
    }
}
