package io.dlt4j.snowflake;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Snowflake's SQL as DuckDB's. It refuses the functions, types and clauses that Snowflake lacks, and reads names and
 * strings by Snowflake's rules. DuckDB ignores the case of names, so each lower-case letter in one is stored behind a mark.
 */
final class Translation {
    /** Stands for a bound value in the result. */
    static final Pattern PARAMETER = Pattern.compile("\u0001(\\d+)\u0001");

    private static final String LOWER = "¬";
    private static final Pattern TOKEN = Pattern.compile(
            "(?s)(\\s++|--[^\\n]*+|/\\*.*?\\*/)|'(?:[^'\\\\]++|\\\\.|'')*+'|\"(?:[^\"]++|\"\")*+\"|\\d++(?:\\.\\d*+)?(?:[eE][+-]?\\d++)?|[A-Za-z_][\\w$]*+|::|<>|<=|>=|!=|\\|\\||->>?|.");
    private static final Pattern ESCAPE = Pattern.compile("(?s)''|\\\\x(\\p{XDigit}{2})|\\\\(.)");
    private static final Set<String> REFUSED =
            words("FILTER RETURNING ANALYZE INTERVAL JSON BLOB BYTEA HUGEINT UUID -> ->> [ { ; # $ ~");

    /** As translated: a frame without an order, an order that the function does not take, a zone that the reference
     * does not list, and a name that no column may have. */
    private static final Pattern MISUSE = Pattern.compile(
            "OVER \\((?:(?!ORDER BY)[^()])*ROWS BETWEEN"
                    + "|(?:MEDIAN\\(|COUNT\\(DISTINCT)(?:(?!OVER|SELECT|FROM|, ).)*\\) OVER \\([^()]*ORDER BY"
                    + "|CAST\\('[\\d-]+T[\\d:.]+Z' AS"
                    + "|\"(?:CONSTRAINT|CURRENT_(?:DATE|TIME|TIMESTAMP|USER)|LOCALTIME(?:STAMP)?)\" (?:BIGINT|VARCHAR|DOUBLE|DATE|TIME)");

    private static final Set<String> BEFORE_PARENTHESES = words(
            "SELECT DISTINCT FROM JOIN ON USING WHERE BY HAVING AND OR NOT IN EXISTS AS OVER VALUES CASE WHEN THEN ELSE BETWEEN LIKE UNION ALL INTERSECT EXCEPT");
    private static final Set<String> BEFORE_NAMES = words("TABLE INTO WITH EXISTS AS .");
    private static final Map<String, String> TYPES = Map.of(
            "FLOAT",
            "DOUBLE",
            "VARIANT",
            "JSON",
            "BINARY",
            "BLOB",
            "TIMESTAMP_TZ",
            "TIMESTAMPTZ",
            "TIMESTAMP_NTZ",
            "TIMESTAMP",
            "INTEGER",
            "DECIMAL(38,0)",
            "BIGINT",
            "DECIMAL(38,0)");

    private static final Map<String, String> INFORMATION_SCHEMA = Map.of(
            "SCHEMATA",
                    "(SELECT unmark(schema_name) AS SCHEMA_NAME FROM duckdb_schemas() WHERE database_name = 'TEST' AND schema_name <> 'main')",
            "TABLES",
                    "(SELECT DISTINCT unmark(schema_name) AS TABLE_SCHEMA, unmark(table_name) AS TABLE_NAME FROM duckdb_columns() WHERE database_name = 'TEST')",
            "COLUMNS", """
                (SELECT unmark(schema_name) AS TABLE_SCHEMA, unmark(table_name) AS TABLE_NAME, unmark(column_name) AS COLUMN_NAME,
                    column_index AS ORDINAL_POSITION, numeric_scale AS NUMERIC_SCALE,
                    if(data_type = 'BIGINT', 19, numeric_precision) AS NUMERIC_PRECISION,
                    CASE split_part(data_type, '(', 1) WHEN 'VARCHAR' THEN 'TEXT' WHEN 'BIGINT' THEN 'NUMBER' WHEN 'DECIMAL' THEN 'NUMBER'
                        WHEN 'DOUBLE' THEN 'FLOAT' WHEN 'JSON' THEN 'VARIANT' WHEN 'BLOB' THEN 'BINARY' WHEN 'TIMESTAMP' THEN 'TIMESTAMP_NTZ'
                        WHEN 'TIMESTAMP WITH TIME ZONE' THEN 'TIMESTAMP_TZ' ELSE data_type END AS DATA_TYPE
                FROM duckdb_columns() WHERE database_name = 'TEST')""");

    private final List<String> tokens;
    private int at;
    private int parameters;

    private Translation(String sql) {
        tokens = TOKEN.matcher(sql)
                .results()
                .filter(token -> token.group(1) == null)
                .map(MatchResult::group)
                .map(token -> isWord(token) ? token.toUpperCase(Locale.ROOT) : token)
                .toList();
    }

    static String of(String sql) {
        return String.join(", ", list(sql));
    }

    static String query(String sql) {
        new Translation(sql)
                .tokens.stream()
                        .filter(words("INSERT UPDATE DELETE INTO")::contains)
                        .findFirst()
                        .ifPresent(word -> {
                            throw Refusal.syntax(word);
                        });
        return of(sql);
    }

    /** The parts between the outermost commas. */
    static List<String> list(String sql) {
        List<String> parts = new Translation(sql).list();
        Matcher misuse = MISUSE.matcher(String.join(", ", parts));
        if (misuse.find()) {
            throw Refusal.syntax(misuse.group());
        }
        return parts;
    }

    static String literal(String text) {
        String quoted = "'" + text.replace("'", "''") + "'";
        return text.contains("\0") ? "(" + quoted.replace("\0", "' || chr(0) || '") + ")" : quoted;
    }

    static String decode(String name) {
        return name.replace(LOWER, "");
    }

    private List<String> list() {
        List<String> parts = new ArrayList<>();
        StringJoiner part = new StringJoiner(" ");
        while (at < tokens.size() && !accept(")")) {
            if (accept(",")) {
                parts.add(part.toString());
                part = new StringJoiner(" ");
            } else {
                part.add(next());
            }
        }
        if (part.length() > 0) {
            parts.add(part.toString());
        }
        return parts;
    }

    private String next() {
        String previous = token(-1);
        String token = tokens.get(at++);
        if (REFUSED.contains(token) || (token.equals("OFFSET") && !token(-3).equals("LIMIT"))) {
            throw Refusal.syntax(token);
        } else if (token(0).equals(".") && token(1).equals("INFORMATION_SCHEMA")) {
            at += 4;
            if (!token.equals("\"TEST\"")) {
                throw Refusal.missing("Database '" + token + "'");
            }
            return INFORMATION_SCHEMA
                    .get(token(-1))
                    .replaceAll("unmark\\((\\w+)\\)", "replace($1, '" + LOWER + "', '')");
        } else if (token.startsWith("'")) {
            return literal(ESCAPE.matcher(token.substring(1, token.length() - 1))
                    .replaceAll(escape -> Matcher.quoteReplacement(unescaped(escape))));
        } else if (token.startsWith("\"")) {
            return token.replaceAll("\\p{Ll}", LOWER + "$0");
        } else if (token.equals("?")) {
            return "\u0001" + ++parameters + "\u0001";
        } else if (token.equals("(")) {
            return "(" + String.join(", ", list()) + ")";
        } else if (token.equals("COLLATE") && accept("''")) {
            return "";
        } else if (isWord(token) && token(0).equals("(") && !BEFORE_PARENTHESES.contains(token)) {
            at++;
            List<String> arguments = list();
            boolean table = BEFORE_NAMES.contains(previous) || token.startsWith("_SQL");
            return call(token, arguments, table);
        }
        return previous.equals(".") ? token : TYPES.getOrDefault(token, token);
    }

    private static String call(String name, List<String> arguments, boolean mayBeTable) {
        String written = "(" + String.join(", ", arguments) + ")";
        return switch (name) {
            case "NUMBER", "DECIMAL" -> written.equals("(19, 0)") ? "BIGINT" : "DECIMAL" + written;
            case "VARCHAR" -> name;
            case "BINARY" -> "BLOB";
            case "CAST" -> {
                if (written.endsWith(" AS JSON)") && !written.equals("(NULL AS JSON)")) {
                    throw Refusal.syntax("cast to VARIANT, which would not parse its text");
                }
                yield name + written;
            }
            default ->
                StandInFunctions.call(name, arguments)
                        .or(() -> Optional.of(name + written).filter(table -> mayBeTable))
                        .orElseThrow(() -> new Refusal(
                                2140, "42601", "SQL compilation error:\nUnknown function " + name + written));
        };
    }

    private static String unescaped(MatchResult escape) {
        if (escape.group(1) != null) {
            return Character.toString(Integer.parseInt(escape.group(1), 16));
        }
        return escape.group(2) == null
                ? "'"
                : Map.of("n", "\n", "t", "\t", "r", "\r", "b", "\b", "f", "\f", "0", "\0")
                        .getOrDefault(escape.group(2), escape.group(2));
    }

    private boolean accept(String token) {
        boolean found = token(0).equals(token);
        at += found ? 1 : 0;
        return found;
    }

    private String token(int offset) {
        return at + offset >= 0 && at + offset < tokens.size() ? tokens.get(at + offset) : "";
    }

    private static boolean isWord(String token) {
        return Character.isLetter(token.charAt(0)) || token.charAt(0) == '_';
    }

    static Set<String> words(String text) {
        return Set.of(text.split("\\s+"));
    }
}
