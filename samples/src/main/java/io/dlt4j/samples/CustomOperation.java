package io.dlt4j.samples;

import io.dlt4j.Pipeline;
import io.dlt4j.Resource;
import io.dlt4j.dataset.Dataset;
import io.dlt4j.dataset.Relation;
import io.dlt4j.destination.Destination;
import io.dlt4j.duckdb.DuckDb;
import io.dlt4j.expression.Expressions;
import io.dlt4j.expression.Operand;
import io.dlt4j.expression.Operation;
import io.dlt4j.expression.Table;
import io.dlt4j.expression.TextValue;
import io.dlt4j.schema.DataType;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;

/** Adds the operation {@code sha1} from outside the library, and uses it on a column and on a constant. */
final class CustomOperation implements Sample {
    /** PostgreSQL has {@code digest} after {@code CREATE EXTENSION pgcrypto}. */
    private static final Operation SHA1 = Operation.scalar("sha1", Operand.TEXT)
            .returns(DataType.TEXT)
            .sql("duckdb", "sha1({0})")
            .sql("postgres", "encode(digest({0}, 'sha1'), 'hex')");

    record Word(String word) {}

    static TextValue sha1(TextValue text) {
        return SHA1.apply(text).asText();
    }

    @Override
    public void run(Path data, Path work, PrintStream out) {
        run(DuckDb.file(work.resolve("words.duckdb")), work, out);
    }

    void run(Destination destination, Path work, PrintStream out) {
        Pipeline pipeline = Pipeline.builder("words")
                .destination(destination)
                .dataset("raw")
                .workFolder(work.resolve(".dlt4j"))
                .build();
        pipeline.run(Resource.of("words", List.of(new Word("abc"), new Word("Grüße")))
                .replace());

        try (Dataset dataset = Dataset.of(pipeline)) {
            Table words = dataset.table("words").expr();
            TextValue word = words.text("word");
            Relation hashes =
                    dataset.query(words.select(word, sha1(word).as("sha1")).orderBy(word));
            out.println(hashes.toSql());
            out.println();
            out.println(hashes);

            Relation constant = dataset.query(words.limit(1).select(sha1(Expressions.literal("abcdefg"))));
            out.println("sha1('abcdefg') = " + constant.scalar(String.class));
        }
    }
}
