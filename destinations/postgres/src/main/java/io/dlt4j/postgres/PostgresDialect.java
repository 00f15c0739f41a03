package io.dlt4j.postgres;

import static java.util.Map.entry;

import io.dlt4j.DltException;
import io.dlt4j.compiler.Dialect;
import io.dlt4j.expression.Operation;
import io.dlt4j.expression.Operations;
import io.dlt4j.expression.Template;
import io.dlt4j.schema.DataType;
import java.math.BigDecimal;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** PostgreSQL's SQL for expressions, under the name {@code postgres}. */
final class PostgresDialect implements Dialect {
    /** A key that a path would take for an array's index, though it is not how an index is written. */
    private static final Pattern ODD_INDEX = Pattern.compile("(?!(?:0|[1-9]\\d*)$)\\s*[+-]?\\d+");

    private final Map<Operation, Template> operations;

    /**
     * @param unicode a collation that sorts by code point and knows the case of all letters. Without one, case is mapped
     *     as the database's own locale does
     */
    PostgresDialect(Optional<String> unicode) {
        String cased = unicode.map(collation -> " COLLATE " + quote(collation)).orElse("");
        String sorted = " COLLATE " + quote(unicode.orElse("C"));
        operations = Map.ofEntries(
                entry(Operations.CAST, PostgresDialect::cast),
                entry(
                        Operations.CONVERT,
                        use -> use.fill(use.type().equals(DataType.JSON) ? "to_jsonb({0})" : "CAST({0} AS {type})")),
                entry(Operations.RESCALE, Template.of("{0}")),
                entry(Operations.BY_CODE_POINT, Template.of("{0}" + sorted)),
                entry(Operations.QUOTIENT, Template.of("{0} / {1}")),
                entry(Operations.ROUND, PostgresDialect::round),
                // A result too small for a double would be an error.
                entry(Operations.EXP, Template.of("CASE WHEN {0} < -745 THEN 0 ELSE exp({0}) END")),
                // These four give 32 bits here, in which a later product could overflow.
                entry(Operations.LENGTH, Template.of("CAST(length({0}) AS {type})")),
                entry(Operations.BYTE_LENGTH, Template.of("CAST(octet_length({0}) AS {type})")),
                entry(Operations.POSITION, Template.of("CAST(strpos({0}, {1}) AS {type})")),
                entry(Operations.NTILE, Template.of("CAST(ntile({0}){clauses} AS {type})")),
                entry(Operations.UPPER, Template.of("upper(replace({0}, U&'\\00DF', U&'\\1E9E')" + cased + ")")),
                entry(Operations.LOWER, Template.of("lower({0}" + cased + ")")),
                entry(Operations.TRIM, Template.of("btrim({0}, {1})")),
                entry(
                        Operations.SUBSTRING,
                        use -> use.fill("substr({0}, CAST({1} AS integer)"
                                + (use.arguments().size() > 2 ? ", CAST({2} AS integer))" : ")"))),
                entry(Operations.REGEX_FIND, use -> use.fill("{0}" + cased + " ~ " + PostgresRegex.finding(use))),
                entry(
                        Operations.REGEX_EXTRACT,
                        use -> use.fill("CASE WHEN {0}" + cased + " ~ " + PostgresRegex.finding(use)
                                + " THEN coalesce((regexp_match({0}" + cased + ", " + PostgresRegex.asFirstGroup(use)
                                + "))[{2} + 1], '') END")),
                entry(
                        Operations.REGEX_REPLACE,
                        use -> use.fill("regexp_replace({0}" + cased + ", " + PostgresRegex.matching(use) + ", "
                                + PostgresRegex.replacement(use) + ", 'g')")),
                entry(
                        Operations.SHA256,
                        use -> use.fill(
                                use.typeOf(0).equals(DataType.TEXT)
                                        ? "encode(sha256(convert_to({0}, 'UTF8')), 'hex')"
                                        : "encode(sha256({0}), 'hex')")),
                entry(Operations.HEX, Template.of("encode({0}, 'hex')")),
                entry(Operations.EPOCH_MICROS, Template.of("CAST(extract(epoch FROM {0}) * 1000000 AS {type})")),
                entry(Operations.JSON_AT, PostgresDialect::jsonAt),
                entry(Operations.JSON_TYPE, Template.of("jsonb_typeof({0})")),
                entry(Operations.JSON_TEXT, Template.of("{0} #>> '{}'")),
                entry(
                        Operations.JSON_SIZE,
                        Template.of(
                                "CASE WHEN jsonb_typeof({0}) = 'array' THEN CAST(jsonb_array_length({0}) AS {type}) END")),
                entry(Operations.COUNT_DISTINCT, inGroups("count(DISTINCT {0})")),
                entry(Operations.MEAN, Template.of("CAST(avg({0}){clauses} AS {type})")),
                entry(Operations.MEDIAN, inGroups("percentile_cont(0.5) WITHIN GROUP (ORDER BY {0})")),
                entry(Operations.MIN, extreme("min", "bool_and")),
                entry(Operations.MAX, extreme("max", "bool_or")),
                entry(Operations.ARG_MIN, inGroups("(array_agg({0} ORDER BY {1}){clauses})[1]")),
                entry(Operations.ARG_MAX, inGroups("(array_agg({0} ORDER BY {1} DESC){clauses})[1]")));
    }

    @Override
    public String name() {
        return "postgres";
    }

    @Override
    public String type(DataType type) {
        return type.equals(DataType.TEXT) ? "text" : PostgresLoadDialect.typeName(type);
    }

    @Override
    public Map<Operation, Template> operations() {
        return operations;
    }

    @Override
    public String binary(String hex) {
        return "decode('" + hex + "', 'hex')";
    }

    /** An escape string means the same whatever {@code standard_conforming_strings} is. */
    @Override
    public String text(String text) {
        if (text.indexOf('\0') >= 0) {
            throw new DltException(
                    DltException.Kind.INVALID_QUERY,
                    "PostgreSQL's text cannot hold U+0000, and a constant has one.",
                    "Take it out.");
        }
        return text.contains("\\") ? "E" + Dialect.super.text(text.replace("\\", "\\\\")) : Dialect.super.text(text);
    }

    private static String cast(Template.Use use) {
        DataType from = use.typeOf(0);
        if (use.type().equals(DataType.BINARY)) {
            return use.fill("convert_to({0}, 'UTF8')");
        }
        if (from.equals(DataType.BINARY)) {
            return use.fill("convert_from({0}, 'UTF8')");
        }
        if (from.equals(DataType.TEXT) && use.type().kind() == DataType.Kind.BIGINT) {
            return use.fill("CAST(CAST({0} AS numeric) AS {type})");
        }
        if (from.kind() == DataType.Kind.DECIMAL && use.type().equals(DataType.TEXT)) {
            // Here each value has a scale of its own. Adding zero gives it that of its type, and never rounds.
            return use.fill("CAST(trim_scale({0}) + "
                    + BigDecimal.ZERO.setScale(from.scale()).toPlainString() + " AS text)");
        }
        // A double would be cut to 15 digits on its way to a decimal.
        boolean exact = from.kind() == DataType.Kind.DOUBLE && use.type().kind() == DataType.Kind.DECIMAL;
        return use.fill(exact ? "CAST(CAST({0} AS text) AS {type})" : "CAST({0} AS {type})");
    }

    /** Only a numeric takes digits here, and a double's halves would go to the even neighbour. */
    private static String round(Template.Use use) {
        long digits = (Long) use.constant(1);
        if (use.type().kind() != DataType.Kind.DOUBLE) {
            return use.fill(
                    digits > use.type().scale()
                            ? "round({0}, {1})"
                            : "CAST(round(CAST({0} AS numeric), {1}) AS {type})");
        }
        String power = "CAST(1e" + Math.abs(digits) + " AS {type})";
        String scaled = digits == 0 ? "{0}" : "{0}" + (digits > 0 ? " * " : " / ") + power;
        String whole =
                "CASE WHEN abs(X - trunc(X)) = 0.5 THEN trunc(X) + sign(X) ELSE round(X) END".replace("X", scaled);
        return use.fill(digits == 0 ? whole : whole + (digits > 0 ? " / " : " * ") + power);
    }

    private static Template inGroups(String pattern) {
        return use -> {
            if (use.isWindowed()) {
                throw use.unsupported("over a window");
            }
            return use.fill(pattern);
        };
    }

    private static Template extreme(String function, String forBool) {
        return use -> use.fill(
                switch (use.type().kind()) {
                    case BOOL -> forBool + "({0})";
                    case BINARY -> "decode(" + function + "(encode({0}, 'hex') COLLATE \"C\"){clauses}, 'hex')";
                    default -> function + "({0})";
                });
    }

    private static String jsonAt(Template.Use use) {
        IntPredicate odd =
                step -> ODD_INDEX.matcher(use.constant(step).toString()).matches();
        if (IntStream.range(1, use.arguments().size()).noneMatch(odd)) {
            return use.fill("jsonb_extract_path({0..})");
        }
        String path = "{0}";
        for (int step = 1; step < use.arguments().size(); step++) {
            path = (odd.test(step) ? "jsonb_object_field(" : "jsonb_extract_path(") + path + ", {" + step + "})";
        }
        return use.fill(path);
    }
}
