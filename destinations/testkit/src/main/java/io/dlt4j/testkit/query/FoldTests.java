package io.dlt4j.testkit.query;

import static io.dlt4j.expression.Expressions.count;
import static org.assertj.core.api.Assertions.assertThat;

import io.dlt4j.Loadable;
import io.dlt4j.expression.BoolValue;
import io.dlt4j.expression.Expressions;
import io.dlt4j.expression.NumberValue;
import io.dlt4j.expression.Operation;
import io.dlt4j.expression.Operations;
import io.dlt4j.expression.Table;
import io.dlt4j.expression.TypedValue;
import io.dlt4j.expression.Value;
import io.dlt4j.expression.Window;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Each aggregate and window function, on {@link Things}. */
abstract class FoldTests extends QueryTopic {
    FoldTests(ReadContract contract) {
        super(contract);
    }

    @Override
    List<? extends Loadable> fixture() {
        return List.of(Things.resource());
    }

    /** An aggregate with its results for all rows, for the first two, and for none. */
    private record Fold(Operation operation, TypedValue<?, ?> value, String all, String firstTwo, String none) {}

    @TestFactory
    Stream<DynamicTest> aggregatesGroupsFiltersAndWindowsAlike() {
        Table t = table("things");
        return Stream.of(
                        new Fold(Operations.COUNT_ROWS, count(), "4", "2", "0"),
                        new Fold(Operations.COUNT, t.json("doc").count(), "3", "2", "0"),
                        new Fold(Operations.COUNT_DISTINCT, t.text("g").countDistinct(), "2", "1", "0"),
                        new Fold(Operations.SUM, t.number("i").sum(), "2000000000", "0", "null"),
                        new Fold(Operations.SUM, t.number("m").sum(), "112.30", "12.30", "null"),
                        new Fold(Operations.SUM, t.number("d").sum(), "0.125", "0.0", "null"),
                        new Fold(Operations.SUM, t.number("j").abs().sum().quotient(2), "2", "1", "null"),
                        new Fold(Operations.SUM, Expressions.literal(2).sum(), "8", "4", "null"),
                        new Fold(Operations.MEAN, t.number("j").mean(), "-0.333333333333", "1.0", "null"),
                        new Fold(Operations.MEDIAN, t.number("m").median(), "12.35", "6.15", "null"),
                        new Fold(Operations.STDDEV, t.number("j").stddev(), "2.51661147842", "1.41421356237", "null"),
                        new Fold(Operations.VARIANCE, t.number("j").variance(), "6.33333333333", "2.0", "null"),
                        new Fold(Operations.MIN, t.text("g").min(), "Z", "ä", "null"),
                        new Fold(Operations.MAX, t.text("g").max().upper(), "Ä", "Ä", "null"),
                        new Fold(Operations.MIN, t.temporal("day").min(), "2021-01-03", "2021-01-03", "null"),
                        new Fold(Operations.MAX, t.binary("bytes").max(), "0x616263", "0x616263", "null"),
                        new Fold(Operations.MAX, t.bool("b").any(), "true", "true", "null"),
                        new Fold(Operations.MIN, t.number("j").ge(0).all(), "false", "true", "null"),
                        new Fold(Operations.ARG_MIN, t.number("id").argMin(t.number("j")), "3", "2", "null"),
                        new Fold(Operations.ARG_MAX, t.number("id").argMax(t.number("i")), "3", "1", "null"),
                        new Fold(Operations.ARG_MAX, t.text("g").argMax(t.number("id")), "null", "ä", "null"))
                .map(fold -> DynamicTest.dynamicTest(fold.value().toString(), () -> check(t, fold)));
    }

    private void check(Table t, Fold fold) {
        TypedValue<?, ?> value = fold.value();
        BoolValue firstTwo = t.number("id").le(2);
        assertThat(rows(t.aggregate(value.as("all"), value.where(firstTwo).as("two"))))
                .as("%s", value)
                .containsExactly(fold.all() + " " + fold.firstTwo());
        assertThat(rows(t.filter(t.number("id").gt(9)).aggregate(value)))
                .as("%s of no rows", value)
                .containsExactly(fold.none());
        assertThat(rows(t.groupBy(firstTwo).having(firstTwo).aggregate(value)))
                .as("%s by group", value)
                .containsExactly("true " + fold.firstTwo());

        Table windowed = t.orderBy("id")
                .select(
                        value.over(Window.all()).as("all"),
                        value.where(firstTwo).over(Window.all()).as("two"))
                .limit(1);
        if (contract.refusedOverWindows().contains(fold.operation())) {
            assertRefused(() -> rows(windowed), fold.operation().name(), "over a window");
        } else {
            assertThat(rows(windowed))
                    .as("%s over a window", value)
                    .containsExactly(fold.all() + " " + fold.firstTwo());
        }
    }

    @TestFactory
    Stream<DynamicTest> looksAtOtherRowsThroughAWindow() {
        Table t = table("things").orderBy("id");
        NumberValue id = t.number("id");
        NumberValue j = t.number("j");
        Window byText = Window.all().orderBy(t.text("g"));
        Window byId = Window.all().orderBy(id);
        Window inGroup = Window.partitionBy(t.text("g"));
        return Stream.<Map.Entry<Value, String>>of(
                        Map.entry(Window.all().orderBy(j.desc()).rowNumber(), "1 2 3 4"),
                        Map.entry(Window.all().orderBy(j.asc().nullsFirst()).rowNumber(), "4 3 2 1"),
                        Map.entry(byText.rank(), "2 2 1 4"),
                        Map.entry(byText.denseRank(), "2 2 1 3"),
                        Map.entry(byText.percentRank(), "0.333333333333 0.333333333333 0.0 1.0"),
                        Map.entry(byId.ntile(3), "1 1 2 3"),
                        Map.entry(j.lag(1, byId), "null 2 0 -3"),
                        Map.entry(t.text("g").lead(2, byId), "Z null null null"),
                        Map.entry(j.first(inGroup.orderBy(id.desc())), "0 0 -3 null"),
                        Map.entry(j.last(inGroup.orderBy(id)), "0 0 -3 null"),
                        Map.entry(j.first(byId.rows(-1, 0)), "2 2 0 -3"),
                        Map.entry(id.sum().over(inGroup), "3 3 3 4"),
                        Map.entry(id.sum().over(byId.running()), "1 3 6 10"),
                        Map.entry(id.sum().over(byId.rows(-1, 1)), "3 6 9 7"),
                        Map.entry(id.sum().over(byId.rows(1, Long.MAX_VALUE)), "9 7 4 null"),
                        Map.entry(id.minus(id.mean()).over(inGroup), "-0.5 0.5 0.0 0.0"))
                .map(each -> DynamicTest.dynamicTest(each.getKey().toString(), () -> {
                    assertThat(String.join(" ", rows(t.select(each.getKey()))))
                            .as("%s", each.getKey())
                            .isEqualTo(each.getValue());
                    assertThat(rows(t.limit(0).select(each.getKey()))).isEmpty();
                }));
    }
}
