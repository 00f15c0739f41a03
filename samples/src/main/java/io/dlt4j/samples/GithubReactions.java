package io.dlt4j.samples;

import io.dlt4j.Pipeline;
import io.dlt4j.Resource;
import io.dlt4j.dataset.Dataset;
import io.dlt4j.duckdb.DuckDb;
import io.dlt4j.expression.Expressions;
import io.dlt4j.expression.Table;
import io.dlt4j.schema.Naming;
import java.io.PrintStream;
import java.nio.file.Path;

/** Loads made-up GitHub issues under names such as {@code reactions__+1}, and ranks the reactions by their sums. */
final class GithubReactions implements Sample {
    @Override
    public void run(Path data, Path work, PrintStream out) {
        Pipeline pipeline = Pipeline.builder("github")
                .destination(DuckDb.file(work.resolve("github.duckdb")))
                .dataset("raw")
                .naming(Naming.DUCK_CASE)
                .workFolder(work.resolve(".dlt4j"))
                .build();
        pipeline.run(Resource.json("issues", data.resolve("issues.jsonl")).merge("id"));

        try (Dataset dataset = Dataset.of(pipeline)) {
            Table reactions = dataset.table("issues")
                    .select(
                            "reactions__+1",
                            "reactions__-1",
                            "reactions__laugh",
                            "reactions__hooray",
                            "reactions__rocket")
                    .expr();
            Table sums = reactions.columnNames().stream()
                    .map(name -> reactions
                            .aggregate(reactions.number(name).sum().as("total"))
                            .mutate(Expressions.literal(name).as("reaction")))
                    .reduce(Table::unionAll)
                    .orElseThrow();
            out.println(dataset.query(sums.select("reaction", "total")
                    .orderBy(sums.number("total").desc())));
        }
    }
}
