package io.dlt4j.snowflake;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dlt4j.Resource;
import io.dlt4j.dataset.Dataset;
import io.dlt4j.destination.sql.SqlSession;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the driver makes of a value, in each of the two formats of a result. */
class SnowflakeResultsTest extends WithStandIn {
    record Moment(LocalDate day, LocalDateTime wall, Instant seen) {
        static Moment at(LocalDateTime wall) {
            return new Moment(wall.toLocalDate(), wall, wall.toInstant(ZoneOffset.UTC));
        }
    }

    record Values(Long id, Double ratio, BigDecimal price, Boolean open, String name, LocalTime clock) {}

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void readsBackEveryKindOfValue(boolean arrow) {
        List<Moment> moments = Stream.of(
                        "0001-01-01",
                        "1582-09-23",
                        "1582-10-15",
                        "1899-12-31",
                        "1969-12-31",
                        "2024-03-10",
                        "2024-11-03",
                        "9999-12-31")
                .map(LocalDate::parse)
                .flatMap(day ->
                        Stream.of(day.atTime(1, 30), day.atTime(2, 30, 0, 1_000), day.atTime(23, 59, 59, 999_999_000)))
                .map(Moment::at)
                .toList();
        List<Values> values = List.of(
                new Values(
                        Long.MIN_VALUE,
                        0.1 + 0.2,
                        new BigDecimal("-12345678901234567890.123456789"),
                        true,
                        "ß😀",
                        LocalTime.of(23, 59, 59, 999_999_000)),
                new Values(1L, Double.NEGATIVE_INFINITY, new BigDecimal("0.000000001"), false, "", LocalTime.MIDNIGHT),
                new Values(2L, null, null, null, null, null));
        dataset.run(Resource.of("moments", moments), Resource.of("items", values));

        try (Dataset loaded = Dataset.of(Snowflake.url(url(arrow)), dataset.name())) {
            assertThat(loaded.table("moments").fetch(Moment.class)).containsExactlyInAnyOrderElementsOf(moments);
            assertThat(loaded.table("items").fetch(Values.class)).containsExactlyInAnyOrderElementsOf(values);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void onADayThatTheDriverMisreadsADateIsRightAndATimestampIsRefused(boolean arrow) {
        dataset.run(Resource.of("moments", List.of(Moment.at(LocalDateTime.of(1582, 10, 10, 12, 0)))));

        try (Dataset loaded = Dataset.of(Snowflake.url(url(arrow)), dataset.name())) {
            assertThat(loaded.table("moments").select("day").fetch(LocalDate.class))
                    .containsExactly(LocalDate.of(1582, 10, 10));
            for (String column : List.of("wall", "seen")) {
                assertThatThrownBy(() -> loaded.table("moments").select(column).fetch())
                        .hasMessageContainingAll(column, "Cast the column to text");
                assertThat(loaded.query("SELECT CAST(" + column + " AS VARCHAR) FROM moments")
                                .scalar(String.class))
                        .startsWith("1582-10-10");
            }
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void everyTimestampThatComesBackChangedIsADoubtfulOne(boolean arrow) throws SQLException {
        dataset.run(Resource.of(
                "moments",
                Stream.concat(
                                IntStream.rangeClosed(1, 17).mapToObj(century -> LocalDate.of(100 * century, 2, 10)),
                                Stream.of(LocalDate.of(1582, 9, 15)))
                        .flatMap(first -> first.datesUntil(first.plusDays(45)))
                        .flatMap(day -> Stream.of(day.atStartOfDay(), day.atTime(23, 0)))
                        .map(Moment::at)));

        try (SqlSession session = new SqlSession(new SnowflakeUnderTest(url(arrow)).connect(dataset.name()))) {
            for (String column : List.of("wall", "seen")) {
                List<String> changed = session
                        .query(
                                "SELECT CAST(day AS VARCHAR), " + column + " FROM moments",
                                row -> row.getString(2).startsWith(row.getString(1)) ? "" : row.getString(2))
                        .stream()
                        // No parser takes a leap day that is only Julian.
                        .filter(read -> !read.isEmpty() && !read.matches("(?!(04|08|12|16)00)....-02-29.*"))
                        .toList();
                assertThat(changed)
                        .as(column)
                        .isNotEmpty()
                        .allMatch(read -> SnowflakeResult.isDoubtful(
                                LocalDate.parse(read.substring(0, 10)).toEpochDay()));
            }
        }
    }

    private String url(boolean arrow) {
        return arrow ? standIn.arrowUrl() : standIn.url();
    }
}
