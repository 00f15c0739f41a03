package io.dlt4j.transforms.stage;

import io.dlt4j.destination.Destination;
import io.dlt4j.transforms.internal.Dependencies;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Stages that run together, each after those that it reads. Immutable, and safe to run from several threads. */
public final class Stages {
    private final List<Stage> stages;
    private final boolean rebuilding;

    private Stages(List<Stage> stages, boolean rebuilding) {
        this.stages = stages;
        this.rebuilding = rebuilding;
    }

    public static Stages of(Stage... stages) {
        return of(List.of(stages));
    }

    /** Refuses a cycle, a name that is taken twice, and an unknown placeholder. */
    public static Stages of(List<Stage> stages) {
        Map<String, Stage> named = new HashMap<>();
        for (Stage stage : stages) {
            if (named.put(stage.name(), stage) != null) {
                throw Stage.invalid("Two stages are called " + stage.name() + ".", "Rename one.");
            }
            stage.plan();
        }
        Function<Stage, List<Stage>> upstream = stage -> stage.inputs().stream()
                .filter(named::containsKey)
                .map(named::get)
                .toList();
        return new Stages(Dependencies.order(stages, upstream, Stage::name), false);
    }

    /** The same stages, built even if nothing has changed. */
    public Stages rebuilding() {
        return new Stages(stages, true);
    }

    /** Refuses a destination that cannot run stages, which is any but DuckDB and PostgreSQL. Nothing is opened. */
    public static void requireSupport(Destination destination) {
        Engine.of(destination);
    }

    /**
     * Builds the stages that have changed, after waiting for any other run of stages in the database. Readers see a
     * stage's old tables until the new ones are whole, and a failure leaves them in place.
     *
     * @return what became of each stage, in the order in which they ran
     */
    public List<StageInfo> run(Destination destination) {
        try (StageRun run = new StageRun(destination, stages, rebuilding)) {
            return run.all();
        }
    }
}
