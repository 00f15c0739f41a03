package io.dlt4j.clickhouse;

import static java.util.Map.entry;
import static java.util.stream.Collectors.joining;

import io.dlt4j.expression.Operation;
import io.dlt4j.expression.Operations;
import io.dlt4j.expression.Template;
import java.util.Map;

/** The operations on text, binary and JSON, which are all String. The server's usual functions count bytes. */
final class ClickHouseTextOperations {
    private ClickHouseTextOperations() {}

    static Map<Operation, Template> all() {
        return Map.ofEntries(
                entry(Operations.LENGTH, Template.of("toInt64(lengthUTF8({0}))")),
                entry(Operations.UPPER, Template.of("upperUTF8(replaceAll({0}, '\\xC3\\x9F', '\\xE1\\xBA\\x9E'))")),
                entry(Operations.LOWER, Template.of("lowerUTF8({0})")),
                entry(Operations.TRIM, trim("^C|C$")),
                entry(Operations.TRIM_START, trim("^C")),
                entry(Operations.TRIM_END, trim("C$")),
                entry(Operations.SUBSTRING, Template.of("substringUTF8({0..})")),
                entry(Operations.POSITION, Template.of("toInt64(positionUTF8({0}, {1}))")),
                entry(Operations.CONTAINS, Template.of("position({0}, {1}) > 0")),
                entry(Operations.STARTS_WITH, Template.of("startsWith({0}, {1})")),
                entry(Operations.ENDS_WITH, Template.of("endsWith({0}, {1})")),
                entry(
                        Operations.SPLIT_PART,
                        Template.of("if(isNull({0}), NULL, arrayElement(splitByString({1}, ifNull({0}, '')), {2}))")),
                entry(Operations.PAD_START, Template.of("if(lengthUTF8({0}) < {1}, leftPadUTF8({0..}), {0})")),
                entry(Operations.PAD_END, Template.of("if(lengthUTF8({0}) < {1}, rightPadUTF8({0..}), {0})")),
                entry(Operations.REGEX_FIND, Template.of("match({0}, {1})")),
                entry(Operations.REGEX_EXTRACT, Template.of("if(match({0}, {1}), regexpExtract({0..}), NULL)")),
                entry(Operations.REGEX_REPLACE, Template.of("replaceRegexpAll({0..})")),
                entry(Operations.MD5, Template.of("lower(hex(MD5({0})))")),
                entry(Operations.SHA256, Template.of("lower(hex(SHA256({0})))")),
                entry(Operations.BYTE_LENGTH, Template.of("toInt64(length({0}))")),
                entry(Operations.HEX, Template.of("lower(hex({0}))")),
                entry(Operations.JSON_AT, ClickHouseTextOperations::jsonAt),
                entry(
                        Operations.JSON_TYPE,
                        Template.of(
                                "transform(left(trimLeft({0}), 1), ['{', '[', '\"', 't', 'f', 'n'],"
                                        + " ['object', 'array', 'string', 'boolean', 'boolean', 'null'], if(isNull({0}), NULL, 'number'))")),
                entry(
                        Operations.JSON_TEXT,
                        Template.of(
                                "if(startsWith(trimLeft({0}), '\"'), JSONExtractString({0}), nullIf(trimBoth({0}), 'null'))")),
                entry(
                        Operations.JSON_SIZE,
                        Template.of("if(startsWith(trimLeft({0}), '['), toInt64(JSONLength(" + readable("{0}")
                                + ")), NULL)")));
    }

    /** The server's trim takes bytes off, and so could split a character. */
    private static Template trim(String ends) {
        return use -> {
            String blanks = use.constant(1)
                    .toString()
                    .codePoints()
                    .mapToObj(point -> "\\x{" + Integer.toHexString(point) + "}")
                    .collect(joining("", "[", "]+"));
            return use.fill("replaceRegexpAll({0}, " + use.text(ends.replace("C", blanks)) + ", '')");
        };
    }

    /** A number is a key in an object and an index in an array. The server's own index would also pick from an object. */
    private static String jsonAt(Template.Use use) {
        String value = "ifNull(" + readable("{0}") + ", '')";
        for (int step = 1; step < use.arguments().size(); step++) {
            String key = use.constant(step).toString();
            String member = "JSONExtractRaw(" + value + ", {" + step + "})";
            value = key.matches("0|[1-9]\\d{0,8}")
                    ? "concat(" + member + ", arrayElement(JSONExtractArrayRaw(" + value + "), "
                            + (Integer.parseInt(key) + 1) + "))"
                    : member;
        }
        return use.fill("nullIf(" + value + ", '')");
    }

    /** To the server's parser, a document with such a number has no members at all. */
    private static String readable(String json) {
        return ClickHouseCasts.unless(
                "NOT isValidJSON(" + json + ")", "The server cannot read JSON with an integer past 64 bits", json);
    }
}
