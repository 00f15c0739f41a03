package io.dlt4j.snowflake;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The functions of Snowflake that the {@link StandIn} knows, each with DuckDB's SQL for what the reference says of it. */
final class StandInFunctions {
    private static final Set<String> SAME = Translation.words("""
            ABS AVG CEIL COALESCE CONTAINS COUNT DATE_TRUNC DENSE_RANK EXP EXTRACT FIRST_VALUE FLOOR LAG LAST_VALUE LEAD LENGTH LN LOG \
            LOWER LPAD LTRIM MAX MD5 MEDIAN MIN NTILE NULLIF OCTET_LENGTH PERCENT_RANK POWER RANK REPLACE ROUND ROW_NUMBER RPAD \
            RTRIM SIGN SPLIT_PART SQRT STDDEV_SAMP SUBSTR SUBSTRING SUM TRIM TRUNC VAR_SAMP""");

    /** By a call with an underscore for each argument that may be anything. */
    private static final Map<Pattern, String> OTHER = """
            ARRAY_SIZE(_) = CASE WHEN json_type(#0) = 'ARRAY' THEN json_array_length(#0) END
            AS_VARCHAR(_) = CASE WHEN json_type(#0) = 'VARCHAR' THEN json_extract_string(#0, '$') END
            CHARINDEX(_,_) = strpos(#1, #0)
            CONVERT_TIMEZONE(_,_) = timezone(#0, #1)
            CONVERT_TIMEZONE(_,_,_) = timezone(#1, timezone(#0, #2))
            DATE_PART('epoch_microsecond',_) = epoch_us(#1)
            DATE_PART('dayofweekiso',_) = isodow(#1)
            DATE_PART('weekiso',_) = week(#1)
            DATE_PART('yearofweekiso',_) = isoyear(#1)
            DATE_PART('year|quarter|month|day|dayofyear|hour|minute|second',_) = date_part(#0, #1)
            DATEADD('microsecond',_,_) = #2 + to_microseconds(#1)
            DATEADD('year|month|week|day|hour|minute|second|millisecond',_,_) = #2 + (#1) * CAST('1 ' || #0 AS INTERVAL)
            DATEDIFF('month|day|microsecond',_,_) = date_diff(#0, #1, #2)
            ENDSWITH(_,_) = ends_with(#0, #1)
            GET(_,INDEX) = json_extract(#0, #1)
            GET(_,'') = error('field_name must not be an empty string')
            GET(_,_) = CASE WHEN json_type(#0) = 'OBJECT' THEN json_extract(#0, '/' || replace(replace(#1, '~', '~0'), '/', '~1')) END
            GREATEST_IGNORE_NULLS(_,_) = greatest(#0, #1)
            HEX_ENCODE(_,0) = lower(hex(#0))
            LEAST_IGNORE_NULLS(_,_) = least(#0, #1)
            MAX_BY(_,_) = arg_max_null(#0, #1) FILTER (WHERE (#1) IS NOT NULL)
            MIN_BY(_,_) = arg_min_null(#0, #1) FILTER (WHERE (#1) IS NOT NULL)
            PARSE_JSON(_) = CAST(#0 AS JSON)
            REGEXP_INSTR(_,'',1,1,0,_) = 0
            REGEXP_INSTR(_,_,1,1,0,'s|si|sm') = CAST(regexp_matches(#0, #1, #5) AS INTEGER)
            REGEXP_REPLACE(_,_,_,1,0,'s|si|sm') = regexp_replace(#0, #1, #2, #5 || 'g')
            REGEXP_SUBSTR(_,_,1,1,'s|si|sm') = regexp_extract(#0, #1, 0, #4)
            REGEXP_SUBSTR(_,_,1,1,'se|sie|sme',INDEX) = regexp_extract(#0, #1, #5, replace(#4, 'e', ''))
            SHA2(_,256) = sha256(#0)
            STARTSWITH(_,_) = starts_with(#0, #1)
            STRIP_NULL_VALUE(_) = CASE WHEN json_type(#0) <> 'NULL' THEN #0 END
            TO_BINARY(_,'HEX') = unhex(#0)
            TO_BINARY(_,'UTF-8') = encode(#0)
            TO_JSON(_) = CAST(#0 AS VARCHAR)
            TO_VARCHAR(_,'UTF-8') = decode(#0)
            TO_VARCHAR(_,'HH24:MI:SS.FF6') = strftime(DATE '2000-01-01' + #0, '%H:%M:%S.%f')
            TO_VARCHAR(_,'YYYY-MM-DD HH24:MI:SS.FF6') = strftime(#0, '%Y-%m-%d %H:%M:%S.%f')
            TO_VARIANT(_) = to_json(#0)
            TYPEOF(_) = CASE json_type(#0) WHEN 'NULL' THEN 'NULL_VALUE' WHEN 'BIGINT' THEN 'INTEGER' WHEN 'UBIGINT' THEN 'INTEGER' ELSE json_type(#0) END
            UPPER(_) = upper(replace(#0, 'ß', 'SS'))
            """.lines()
            .map(line -> line.split(" = ", 2))
            .collect(toMap(rule -> pattern(rule[0]), rule -> rule[1], (first, second) -> first, LinkedHashMap::new));

    private StandInFunctions() {}

    static Optional<String> call(String name, List<String> arguments) {
        if (SAME.contains(name)) {
            return Optional.of(name + "(" + String.join(", ", arguments) + ")");
        }
        String call = name + "\0" + String.join("\0", arguments);
        return OTHER.entrySet().stream()
                .filter(rule -> rule.getKey().matcher(call).matches())
                .findFirst()
                .map(rule -> "("
                        + Pattern.compile("#(\\d)")
                                .matcher(rule.getValue())
                                .replaceAll(place ->
                                        Matcher.quoteReplacement(arguments.get(Integer.parseInt(place.group(1)))))
                        + ")");
    }

    private static Pattern pattern(String call) {
        String[] parts = call.substring(0, call.length() - 1).split("[(,]", -1);
        return Pattern.compile(Arrays.stream(parts)
                .map(part -> part.equals("_")
                        ? "[^\\x00]+"
                        : part.equals("INDEX") ? "\\d+" : part.replaceFirst("^'(.*)'$", "'(?:$1)'"))
                .collect(joining("\\x00")));
    }
}
