package io.dlt4j.samples;

import io.dlt4j.transforms.Parameters;
import io.dlt4j.transforms.SqlInput;
import io.dlt4j.transforms.SqlTask;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.dflib.DataFrame;

/** Runs SQL over a data frame, a Parquet file and Arrow, and several statements with parameters. */
final class SqlTasks implements Sample {
    @Override
    public void run(Path data, Path work, PrintStream out) {
        SqlTask sum = SqlTask.of("sum", "SELECT SUM(a) AS total FROM numbers").withInputs("numbers");
        print(sum.run(Map.of("numbers", SqlInput.frame(DataFrame.foldByRow("a").of(1, 2, 3)))), out);

        String trips = work.resolve("trips.parquet").toString();
        SqlTask.of("write-trips", """
                COPY (SELECT TIMESTAMP '2025-03-01 07:30' + to_minutes(10 * n) AS pickup_at FROM range(12) AS t (n))
                TO ? (FORMAT parquet)""").run(Parameters.of(trips)).close();
        SqlTask byHour = SqlTask.of(
                "trips-by-hour",
                "SELECT hour(pickup_at) AS hour, count(*) AS trips FROM READ_PARQUET(?) GROUP BY hour ORDER BY hour");
        print(byHour.run(Parameters.of(trips)), out);

        try (BufferAllocator allocator = new RootAllocator();
                VectorSchemaRoot arrow = VectorSchemaRoot.of(new IntVector("i", allocator))) {
            IntStream.range(0, 4).forEach(row -> ((IntVector) arrow.getVector("i")).setSafe(row, row + 1));
            arrow.setRowCount(4);
            SqlTask even = SqlTask.of("even", "SELECT * FROM arrow_table WHERE i % 2 = 0")
                    .withInputs("arrow_table");
            print(even.run(Map.of("arrow_table", SqlInput.arrow(arrow))), out);
        }

        SqlTask items = SqlTask.of(
                "items",
                "CREATE TABLE items (item VARCHAR, value DECIMAL(10, 2), count INTEGER)",
                "INSERT INTO items VALUES (?, ?, ?)",
                "SELECT $1 AS one, $1 AS two, $2 AS three");
        try (SqlTask.Result result = items.run(Parameters.json("""
                [[["chainsaw", 500, 10], ["iphone", 300, 2]], ["duck", "goose"]]"""))) {
            out.println(result.dataset().table("items"));
            out.println(result.relation());
        }
    }

    private static void print(SqlTask.Result result, PrintStream out) {
        try (result) {
            out.println(result.relation());
        }
    }
}
