package io.dlt4j;

import java.time.Duration;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/**
 * How often a run commits on its way, so that the next run can go on from there. A checkpoint is made at the first
 * position that the source offers once any of the amounts is reached.
 *
 * @param partitions files, key ranges, date windows or pages
 * @param rows the records that were read for root tables, whether or not a cursor kept them
 * @param time spent reading
 */
public record Checkpoints(OptionalLong partitions, OptionalLong rows, Optional<Duration> time) {
    private static final Pattern AMOUNT = Pattern.compile(
            "(?:every )?(\\d{1,12}|\\d{1,3}(?:[,_]\\d{3}){1,3}) ?(partition|file|page|row|record|second|minute|hour)s?");

    public Checkpoints {
        if (partitions.isEmpty() && rows.isEmpty() && time.isEmpty()) {
            throw new IllegalArgumentException("Checkpoints need a number of partitions or rows, or a time.");
        }
        if (partitions.orElse(1) < 1
                || rows.orElse(1) < 1
                || time.filter(period -> period.isNegative() || period.isZero()).isPresent()) {
            throw new IllegalArgumentException("The amount between checkpoints must be more than 0.");
        }
    }

    public static Checkpoints everyPartitions(long partitions) {
        return new Checkpoints(OptionalLong.of(partitions), OptionalLong.empty(), Optional.empty());
    }

    public static Checkpoints everyRows(long rows) {
        return new Checkpoints(OptionalLong.empty(), OptionalLong.of(rows), Optional.empty());
    }

    public static Checkpoints every(Duration time) {
        return new Checkpoints(OptionalLong.empty(), OptionalLong.empty(), Optional.of(time));
    }

    /**
     * Reads amounts as people write them: {@code 20 partitions}, {@code 1,000,000 rows or 10 minutes}.
     *
     * @throws IllegalArgumentException if the text is not such amounts
     */
    public static Checkpoints parse(String amounts) {
        return Stream.of(StringUtils.normalizeSpace(amounts)
                        .toLowerCase(Locale.ROOT)
                        .split(",? or |, ", -1))
                .map(Checkpoints::amount)
                .reduce(Checkpoints::or)
                .orElseThrow();
    }

    /** Whichever comes first. */
    public Checkpoints or(Checkpoints other) {
        return new Checkpoints(
                LongStream.concat(partitions.stream(), other.partitions.stream())
                        .min(),
                LongStream.concat(rows.stream(), other.rows.stream()).min(),
                Stream.concat(time.stream(), other.time.stream()).min(Comparator.naturalOrder()));
    }

    private static Checkpoints amount(String text) {
        Matcher amount = AMOUNT.matcher(text);
        if (!amount.matches()) {
            throw new IllegalArgumentException(
                    "\"" + text + "\" does not say how often to make a checkpoint. Give a whole"
                            + " number of partitions, rows, seconds, minutes or hours, as in \"1000000 rows or 10 minutes\".");
        }
        long number = Long.parseLong(amount.group(1).replaceAll("[,_]", ""));
        return switch (amount.group(2)) {
            case "row", "record" -> everyRows(number);
            case "second" -> every(Duration.ofSeconds(number));
            case "minute" -> every(Duration.ofMinutes(number));
            case "hour" -> every(Duration.ofHours(number));
            default -> everyPartitions(number);
        };
    }
}
