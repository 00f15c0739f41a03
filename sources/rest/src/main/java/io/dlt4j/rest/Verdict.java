package io.dlt4j.rest;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import okhttp3.HttpUrl;

/**
 * What a body says of the request itself, since many APIs report a failure with the status 200. The words for that are
 * also those of jobs and logs, so they count for less the more a body looks like a record.
 */
final class Verdict {
    private static final Pattern ERROR =
            Pattern.compile("errors?|fault|err(or)?(code|no|message|msg|type|description)s?");
    private static final Pattern ERROR_CODE = Pattern.compile("err(or)?(code|no)");
    private static final Pattern FLAG = Pattern.compile("ok|success|response");
    private static final Pattern STATUS = Pattern.compile("stat(us)?|result|response|ack");
    private static final Pattern CODE = Pattern.compile("code?|(status|response|result|ret)code|status");
    private static final Pattern MESSAGE = Pattern.compile("(status)?(message|msg)|detail|reason|note|information");
    private static final Pattern SECTION = Pattern.compile("meta(data)?|status|header|response(header|status)?");
    private static final Pattern PAYLOAD = Pattern.compile("data|results?|records|payload");
    private static final Pattern INCIDENTAL = Pattern.compile(
            "(request|trace|correlation|error|response|api).*|doc(s|umentation)?(url)?|title|type|instance|path|details|description"
                    + "|timestamp|version|help|moreinfo|links|extensions|jsonrpc");

    private static final Pattern FAILED =
            Pattern.compile("fail(ed|ure)?|notok|.*(error|denied|limit|notprocessed)|invalid.*|unauthorized");
    private static final Pattern COMPLAINT =
            Pattern.compile("(?is)(?!no ).*\\b(invalid|unauthori[sz]ed|denied|forbidden"
                    + "|expired|exceeded|rate limit|too many|error|failed|notok)\\b.*");
    private static final Pattern SUCCEEDED = Pattern.compile("ok|success(ful)?|true");
    private static final Pattern CODE_OF_SUCCESS = Pattern.compile("0+|[12]0*|2\\d\\d");

    private static final int MOST_ECHOED = 3;

    private final List<Entry> entries;
    private final List<Entry> top;
    private final boolean isCall;

    private Verdict(Outline body, HttpUrl asked, List<String> recordKeys, Set<String> endpointWords) {
        this.entries = Entry.within(body).stream()
                .filter(entry -> entry.isAtTop() || (entry.keys().size() == 2 && isSection(entry.outerWord())))
                .filter(entry -> !entry.keys().equals(recordKeys) && !entry.leadsTo(recordKeys))
                .filter(entry -> recordKeys.isEmpty() || !entry.outerKeys().equals(recordKeys))
                .filter(entry -> !(entry.is(ERROR) && endpointWords.contains(entry.word())))
                .filter(entry -> !echoes(entry, asked))
                .toList();
        this.top = entries.stream().filter(Entry::isAtTop).toList();
        this.isCall = body.members().containsKey("jsonrpc");
    }

    /** Whether a page is a report of a failure, and not records or the lack of them. */
    static boolean isFailure(Document document, Optional<JsonPath> records, long size, Set<String> endpointWords) {
        Outline body = document.onlyItem().orElse(document.outline());
        List<String> recordKeys = records.map(JsonPath::leadingKeys).orElse(List.of());
        Verdict verdict = new Verdict(body, document.reply().request().url(), recordKeys, endpointWords);
        if (Entry.isThing(body) && !verdict.isCall) {
            return false;
        } else if (document.onlyItem().isPresent()) {
            return verdict.failsAsOnlyItem(endpointWords);
        } else if (size == 0 || !recordKeys.isEmpty()) {
            return verdict.deniesSuccess()
                    || verdict.hasError()
                    || lacksShards(body)
                    || (size == 0 && verdict.hintsAtFailure());
        }
        return verdict.failsAsRecord();
    }

    /** Whoever asks for {@code ?status=failed} may be told so again beside the records. */
    private static boolean echoes(Entry entry, HttpUrl asked) {
        return (entry.is(STATUS) || entry.is(FLAG) || entry.is(CODE) || entry.is(ERROR))
                && entry.text()
                        .equals(asked.queryParameter(
                                entry.keys().get(entry.keys().size() - 1)));
    }

    /** Elasticsearch answers with what the shards that did not fail have found. */
    private static boolean lacksShards(Outline body) {
        return Optional.ofNullable(body.members().get("_shards"))
                .map(shards -> shards.members().get("failed"))
                .filter(Envelope::holdsAnything)
                .isPresent();
    }

    /** A list of one is far more often a record, so it must have nothing else. The World Bank's has a list of messages. */
    private boolean failsAsOnlyItem(Set<String> endpointWords) {
        boolean onlyMessages = top.size() == 1
                && top.get(0).word().equals("message")
                && top.get(0).value() instanceof Outline.Items
                && !endpointWords.contains("messages");
        boolean logged = top.stream().anyMatch(entry -> entry.word().equals("timestamp"));
        return onlyMessages || (ownFields() == 0 && !logged && (deniesSuccess() || hasError()));
    }

    /** A few fields of its own may be an echo of the request, so the plainer the failure, the more of them it may have. */
    private boolean failsAsRecord() {
        long own = ownFields();
        boolean wraps = top.stream().anyMatch(entry -> entry.is(PAYLOAD));
        return (own <= MOST_ECHOED && deniesSuccess())
                || (own <= (wraps ? MOST_ECHOED : 1) && (hasError() || hasFailedStatus()))
                || (own == 0 && (hintsAtFailure() || (hasMessage() && !affirmsSuccess())));
    }

    private boolean deniesSuccess() {
        return top.stream()
                .anyMatch(entry -> (entry.is(FLAG) && entry.text().equalsIgnoreCase("false"))
                        || (entry.is(STATUS) && entry.text().equalsIgnoreCase("error"))
                        || (entry.is(ERROR) && entry.text().equalsIgnoreCase("true")));
    }

    private boolean affirmsSuccess() {
        return entries.stream()
                .anyMatch(entry -> (isAboutAnswer(entry) && says(entry, SUCCEEDED))
                        || (entry.is(CODE)
                                && CODE_OF_SUCCESS.matcher(entry.text()).matches()));
    }

    /** Some APIs fill these on success too, and a fraction is the error of a measurement. */
    private boolean hasError() {
        boolean cleared = top.stream().anyMatch(this::isCodeOfNoError);
        return top.stream()
                .anyMatch(entry -> entry.is(ERROR)
                        && Envelope.holdsAnything(entry.value())
                        && !(cleared && entry.value() instanceof Outline.Single)
                        && !says(entry, SUCCEEDED)
                        && !entry.text().matches("(?i)none|no error|0+|200|-?\\d*\\.\\d.*"));
    }

    /** It speaks for the message beside it, which may be in any language. */
    private boolean isCodeOfNoError(Entry code) {
        return code.is(ERROR_CODE)
                && (code.text().matches("0+")
                        || (code.text().equals("1")
                                && top.stream().anyMatch(entry -> entry.is(MESSAGE) && says(entry, SUCCEEDED))));
    }

    private boolean hasFailedStatus() {
        return entries.stream()
                .anyMatch(entry -> (entry.is(STATUS) || entry.is(MESSAGE))
                        && says(entry, FAILED)
                        && !entry.text().contains(" "));
    }

    /** What counts only where there are no records. */
    private boolean hintsAtFailure() {
        return hasFailedStatus() || (!affirmsSuccess() && entries.stream().anyMatch(this::complains));
    }

    private boolean complains(Entry entry) {
        if (entry.is(CODE)) {
            return entry.text().matches(hasMessage() ? "-\\d+|\\d{3,}" : "-\\d+|[45]\\d\\d");
        } else if (entry.is(MESSAGE)) {
            return COMPLAINT.matcher(entry.text()).matches();
        }
        return !entry.isAtTop() && entry.is(ERROR) && Envelope.holdsAnything(entry.value());
    }

    private boolean hasMessage() {
        return entries.stream()
                .anyMatch(entry -> entry.is(MESSAGE) && !entry.text().isEmpty());
    }

    private long ownFields() {
        return entries.stream()
                .filter(entry -> Envelope.holdsAnything(entry.value()) && !isAboutAnswer(entry))
                .count();
    }

    private boolean isAboutAnswer(Entry entry) {
        boolean single = entry.value() instanceof Outline.Single;
        return entry.is(ERROR)
                || entry.is(INCIDENTAL)
                || !(entry.isAtTop() || entry.outerWord().equals("response"))
                || (isCall && entry.word().equals("id"))
                || (single && (entry.is(FLAG) || entry.is(STATUS) || entry.is(CODE) || entry.is(MESSAGE)))
                || (entry.value() instanceof Outline.Members
                        && isSection(entry.word())
                        && !Entry.isThing(entry.value()));
    }

    private static boolean isSection(String word) {
        return SECTION.matcher(word).matches();
    }

    private static boolean says(Entry entry, Pattern words) {
        return words.matcher(Entry.wordOf(entry.text())).matches();
    }
}
