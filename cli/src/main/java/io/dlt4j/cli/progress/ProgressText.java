package io.dlt4j.cli.progress;

import static java.util.stream.Collectors.joining;

import io.dlt4j.cli.progress.Tallies.Standing;
import io.dlt4j.cli.progress.Tallies.Tally;
import io.dlt4j.cli.terminal.Cells;
import io.dlt4j.cli.terminal.Counts;
import io.dlt4j.cli.terminal.Printable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** A run's standing in words and bars. */
record ProgressText(Standing standing, Duration elapsed) {
    private static final int MOST_SHOWN = 6;
    private static final int BAR = 20;
    private static final int LONGEST_NAME = 24;
    private static final int SWEEP = 4;
    private static final int SWEEP_MILLIS = 200;

    /** For a log. */
    String line() {
        return heading()
                + shown().stream()
                        .map(tally -> " " + Printable.oneLine(tally.name()) + ": " + figures(tally))
                        .collect(joining(";"))
                + others();
    }

    /** For a terminal, none of whose lines may wrap. */
    List<String> bars(int width) {
        List<Tally> shown = shown();
        int nameWidth = Math.min(
                LONGEST_NAME,
                shown.stream()
                        .mapToInt(tally -> Cells.width(Printable.oneLine(tally.name())))
                        .max()
                        .orElse(1));
        int figuresWidth =
                shown.stream().mapToInt(tally -> figures(tally).length()).max().orElse(0);
        int barWidth = Math.min(BAR, width - nameWidth - figuresWidth - "      ".length());
        List<String> lines = new ArrayList<>(List.of(heading() + others()));
        for (Tally tally : shown) {
            String name = Cells.alignLeft(Cells.cut(Printable.oneLine(tally.name()), nameWidth), nameWidth);
            lines.add("  " + name + (barWidth > SWEEP ? " " + bar(tally, barWidth) : "") + " " + figures(tally));
        }
        return lines.stream()
                .map(line -> Cells.cut(line, Math.max(1, width - 1)))
                .toList();
    }

    private String heading() {
        return String.format(
                Locale.ROOT, "[%d:%02d] %s", elapsed.toMinutes(), elapsed.toSecondsPart(), standing.activity());
    }

    /** Of many, the largest that are under way, in their own order. */
    private List<Tally> shown() {
        List<Tally> chosen = standing.tallies().stream()
                .sorted(Comparator.comparing(Tally::isComplete).thenComparing(tally -> -tally.count()))
                .limit(MOST_SHOWN)
                .toList();
        return standing.tallies().stream().filter(chosen::contains).toList();
    }

    private String others() {
        int others = standing.tallies().size() - MOST_SHOWN;
        return others > 0 ? " (and " + others + " more)" : "";
    }

    private static String figures(Tally tally) {
        String count = tally.total().isPresent()
                ? String.format(
                        Locale.ROOT,
                        "%,d of %s",
                        tally.count(),
                        Counts.of(tally.total().getAsLong(), "row"))
                : Counts.of(tally.count(), "record");
        return String.format(Locale.ROOT, "%s, %,d/s", count, tally.perSecond());
    }

    /** Without a total, a block sweeps across. */
    private String bar(Tally tally, int width) {
        if (tally.total().isEmpty()) {
            int start = (int) (elapsed.toMillis() / SWEEP_MILLIS % (width - SWEEP + 1));
            return "░".repeat(start) + "█".repeat(SWEEP) + "░".repeat(width - SWEEP - start);
        }
        int full = tally.isComplete()
                ? width
                : (int) (width * tally.count() / tally.total().getAsLong());
        return "█".repeat(full) + "░".repeat(width - full);
    }
}
