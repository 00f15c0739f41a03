package io.dlt4j.clickhouse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.dlt4j.DltException;
import io.dlt4j.config.Secret;
import io.dlt4j.internal.Spelling;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Where a server is, how to log in, and how to lay tables out. No message here quotes the URL. */
record ClickHouseUrl(
        String host,
        int port,
        boolean secure,
        Optional<String> rootCertificate,
        String user,
        Secret password,
        TableHints hints) {
    static final List<String> OPTIONS = List.of("secure", "http_port", "sslrootcert");

    private static final String ORDER = "order_by.";
    private static final String PARTITION = "partition_by.";
    private static final Pattern OPTION = Pattern.compile("([^&=@]+)=([^&@]*)");

    /** An "@" after the host is refused: it would be the rest of a password that holds a "/" or a "?". */
    private static final Pattern URL = Pattern.compile(
            "clickhouse://(?:(?<user>[^:/?]*)(?::(?<password>[^/?]*))?@)?(?<host>[\\w.-]+|\\[[\\p{XDigit}:.]+])"
                    + "(?::(?<port>\\d{1,5}))?(?:/(?<database>[^?@]*))?(?:\\?(?<options>(?:[^&=@]+=[^&@]*+&?)*))?",
            Pattern.CASE_INSENSITIVE);

    static ClickHouseUrl parse(String url) {
        Matcher parts = URL.matcher(url.strip());
        if (!parts.matches()) {
            throw malformed();
        }
        if (!Set.of("", "default").contains(requireNonNullElse(parts.group("database"), ""))) {
            throw invalid(
                    "A ClickHouse URL names no database, since each dataset is one.", "Give that name as the dataset.");
        }
        Map<String, String> options = new HashMap<>();
        TableHints hints = TableHints.NONE;
        for (Matcher option = OPTION.matcher(requireNonNullElse(parts.group("options"), "")); option.find(); ) {
            String name = decode(option.group(1));
            String value = decode(option.group(2));
            if (name.startsWith(ORDER)) {
                hints = hints.withOrder(
                        name.substring(ORDER.length()),
                        Pattern.compile(",")
                                .splitAsStream(value)
                                .map(String::strip)
                                .toList());
            } else if (name.startsWith(PARTITION)) {
                hints = hints.withPartition(name.substring(PARTITION.length()), value);
            } else if (OPTIONS.contains(name)) {
                options.put(name, value);
            } else {
                throw invalid(
                        "A ClickHouse URL has no option \"" + name + "\".",
                        Spelling.suggest(
                                name,
                                Stream.concat(OPTIONS.stream(), Stream.of(ORDER + "TABLE", PARTITION + "TABLE"))
                                        .toList()));
            }
        }
        Optional<Integer> port = Optional.ofNullable(options.get("http_port"))
                .or(() -> Optional.ofNullable(parts.group("port")))
                .map(ClickHouseUrl::port);
        Optional<String> certificate = Optional.ofNullable(options.get("sslrootcert"));
        boolean secure = Optional.ofNullable(options.get("secure"))
                .map(ClickHouseUrl::flag)
                .orElse(certificate.isPresent()
                        || port.filter(Set.of(443, 8443)::contains).isPresent());
        String user = decode(requireNonNullElse(parts.group("user"), ""));
        return new ClickHouseUrl(
                parts.group("host"),
                port.orElse(secure ? 8443 : 8123),
                secure,
                certificate,
                user.isEmpty() ? "default" : user,
                Secret.of(decode(requireNonNullElse(parts.group("password"), ""))),
                hints);
    }

    ClickHouseUrl withPassword(String other) {
        return new ClickHouseUrl(host, port, secure, rootCertificate, user, Secret.of(other), hints);
    }

    ClickHouseUrl withHints(TableHints others) {
        return new ClickHouseUrl(host, port, secure, rootCertificate, user, password, others);
    }

    String jdbcUrl() {
        return "jdbc:clickhouse:" + (secure ? "https" : "http") + "://" + host + ":" + port;
    }

    @Override
    public String toString() {
        return "clickhouse://" + user + "@" + host + ":" + port;
    }

    private static int port(String text) {
        if (!text.matches("[1-9]\\d{0,4}") || Integer.parseInt(text) > 65_535) {
            throw malformed();
        }
        return Integer.parseInt(text);
    }

    private static boolean flag(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "true", "1" -> true;
            case "false", "0" -> false;
            default -> throw invalid("The ClickHouse option \"secure\" is true or false.", "");
        };
    }

    private static String decode(String text) {
        try {
            return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException quotesTheText) {
            throw malformed();
        }
    }

    private static DltException malformed() {
        return invalid(
                "The ClickHouse URL is not of the form clickhouse://USER:PASSWORD@HOST:PORT?OPTION=VALUE.",
                "In a user name or password, write \"/\" as %2F, \"?\" as %3F and \"%\" as %25.");
    }

    private static DltException invalid(String problem, String remedy) {
        return new DltException(DltException.Kind.INVALID_CONFIGURATION, problem, remedy);
    }
}
