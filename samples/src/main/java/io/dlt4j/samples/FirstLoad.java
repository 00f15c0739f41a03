package io.dlt4j.samples;

import io.dlt4j.Pipeline;
import io.dlt4j.Resource;
import io.dlt4j.dataset.Dataset;
import io.dlt4j.duckdb.DuckDb;
import io.dlt4j.files.FileSet;
import java.io.PrintStream;
import java.nio.file.Path;

/** Loads nested orders into DuckDB, loads them again to no effect, and queries the tables. */
final class FirstLoad implements Sample {
    record Sales(String city, double revenue) {}

    @Override
    public void run(Path data, Path work, PrintStream out) {
        Pipeline pipeline = Pipeline.builder("shop")
                .destination(DuckDb.file(work.resolve("shop.duckdb")))
                .dataset("raw")
                .workFolder(work.resolve(".dlt4j"))
                .build();
        Resource<?> orders =
                FileSet.at("orders.jsonl", data).resource("orders").merge("id").incremental("updatedAt");

        out.println(pipeline.run(orders));
        out.println(pipeline.run(orders));

        try (Dataset dataset = Dataset.of(pipeline)) {
            dataset.query("""
                    select customer__address__city as city, sum(quantity * price) as revenue
                    from orders join orders__items on orders__items._dlt_parent_id = orders._dlt_id
                    group by city order by revenue desc""").fetch(Sales.class).forEach(out::println);
        }
    }
}
