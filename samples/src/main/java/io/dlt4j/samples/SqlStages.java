package io.dlt4j.samples;

import io.dlt4j.dataset.Dataset;
import io.dlt4j.duckdb.DuckDb;
import io.dlt4j.transforms.stage.Stage;
import io.dlt4j.transforms.stage.Stages;
import java.io.PrintStream;
import java.nio.file.Path;

/** Builds three stages from SQL files, and runs them again to find all cached. */
final class SqlStages implements Sample {
    @Override
    public void run(Path data, Path work, PrintStream out) {
        Path sql = data.resolve("stages");
        Stages stages = Stages.of(
                Stage.named("helper").scripts(sql.resolve("helper")),
                Stage.named("raw").scripts(sql.resolve("raw")),
                Stage.named("prep")
                        .reads("raw", "helper")
                        .scripts(sql.resolve("prep"))
                        .parameter("least", 5)
                        .table(
                                "totals",
                                "explained",
                                t -> t.groupBy("word", "meaning")
                                        .aggregate(t.number("amount").sum().as("amount"))));
        DuckDb database = DuckDb.file(work.resolve("stages.duckdb"));

        stages.run(database).forEach(out::println);
        stages.run(database).forEach(out::println);

        try (Dataset prep = Dataset.of(database, "prep")) {
            out.println(prep.table("totals"));
        }
    }
}
