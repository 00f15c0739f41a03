package io.dlt4j.files.table;

import static java.util.Objects.requireNonNull;

import io.dlt4j.DltException;
import io.dlt4j.Partition;
import io.dlt4j.ResourceContext;
import io.dlt4j.internal.Spelling;
import io.dlt4j.schema.DataType;
import java.io.IOException;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.io.function.IOSupplier;

/**
 * The CSV and Excel files of one resource, typed together so that none damages another's values. {@code FileSet} is the
 * way in for users.
 */
public final class Tables {
    /** So many files are surveyed before their surveys are merged, which bounds the memory for any number of them. */
    private static final int FILES_AT_ONCE = 256;

    private static final Pattern PUNCTUATION = Pattern.compile("[^\\p{L}\\p{N}]+");

    /** A file, which {@code local} brings to this machine and unpacks. */
    public record Input(String label, boolean workbook, IOSupplier<Path> local) {}

    /** What the same column has in common in all files: its letters, and how often its header had them before. */
    private record Identity(String letters, int repeat) {}

    private record Found(Input input, Table whole, List<Table> parts) {}

    private final TableOptions options;
    private final ResourceContext context;
    private final Map<Header, Header> headers = new HashMap<>();
    private final Map<Identity, ColumnSurvey> columns = new HashMap<>();
    private final Map<Input, List<Table>> parts = new LinkedHashMap<>();

    private Tables(TableOptions options, ResourceContext context) {
        this.options = options;
        this.context = context;
    }

    /** Reads the files once, and gives the partitions of each that is not empty. */
    public static Map<Input, List<Partition<Map<String, Object>>>> partitions(
            List<Input> files, TableOptions options, ResourceContext context) throws IOException {
        Tables tables = new Tables(options, context);
        for (int start = 0; start < files.size(); start += FILES_AT_ONCE) {
            tables.survey(files.subList(start, Math.min(files.size(), start + FILES_AT_ONCE)));
        }
        if (!files.isEmpty() && tables.parts.isEmpty()) {
            throw Refusal.of(files.get(0).label(), "it is empty, without even a header.", "Export it again.");
        }
        return tables.partitions();
    }

    private void survey(List<Input> files) throws IOException {
        List<Found> found = Parallel.map(files, context.threads(), this::find).stream()
                .flatMap(Optional::stream)
                .toList();
        List<Table> all = found.stream().flatMap(file -> file.parts().stream()).toList();
        Iterator<Optional<Survey>> surveys =
                Parallel.map(all, context.threads(), this::attempt).iterator();
        for (Found file : found) {
            List<Survey> ofParts = new ArrayList<>();
            file.parts().forEach(part -> surveys.next().ifPresent(ofParts::add));
            if (ofParts.size() == file.parts().size()) {
                add(file, file.parts(), ofParts);
            } else {
                // A cut fell inside quotes, or the file has a fault, whose line only a reading from the start can tell.
                add(file, List.of(file.whole()), List.of(Survey.of(file.whole(), options)));
            }
        }
    }

    private Optional<Found> find(Input input) throws IOException {
        Path file = input.local().get();
        Grid grid = input.workbook()
                ? ExcelGrid.of(input.label(), file, options.sheet)
                : CsvGrid.of(input.label(), file, options, context.limits());
        Optional<Table> table = Table.of(grid, options);
        return table.isEmpty()
                ? Optional.empty()
                : Optional.of(new Found(input, table.get(), table.get().split()));
    }

    private Optional<Survey> attempt(Table part) throws IOException {
        try {
            return Optional.of(Survey.of(part, options));
        } catch (DltException e) {
            return Optional.empty();
        }
    }

    private void add(Found file, List<Table> pieces, List<Survey> surveys) throws IOException {
        Header header = headers.computeIfAbsent(file.whole().header(), first -> first);
        List<Table> placed = new ArrayList<>(List.of(pieces.get(0).after(0, header)));
        Survey whole = surveys.get(0);
        for (int part = 1; part < pieces.size(); part++) {
            placed.add(pieces.get(part).after(whole.lines(), header));
            whole = whole.then(surveys.get(part));
        }
        new OddRows(file.whole(), whole, options).refuse();
        parts.put(file.input(), placed);
        Iterator<ColumnSurvey> ofColumns = whole.columns().iterator();
        for (Identity identity : identities(header)) {
            columns.computeIfAbsent(identity, unused -> new ColumnSurvey(Reading.allowedBy(options)))
                    .add(ofColumns.next(), 0);
        }
    }

    private Map<Input, List<Partition<Map<String, Object>>>> partitions() {
        requireTextColumns();
        Typing typing = new Typing(columns.values(), options);
        Map<Header, List<TableReader.Output>> outputs = new HashMap<>();
        Map<Input, List<Partition<Map<String, Object>>>> partitions = new HashMap<>();
        parts.forEach((input, tables) -> {
            List<TableReader.Output> typed =
                    outputs.computeIfAbsent(tables.get(0).header(), header -> outputs(header, typing));
            partitions.put(
                    input,
                    tables.stream()
                            .map(table -> Partition.arrow(
                                    input.label(), allocator -> new TableReader(table, typed, options, allocator)))
                            .toList());
        });
        return partitions;
    }

    private List<TableReader.Output> outputs(Header header, Typing typing) {
        List<String> names = header.keys();
        List<Identity> identities = identities(header);
        List<TableReader.Output> outputs = new ArrayList<>();
        for (int cell = 0; cell < names.size(); cell++) {
            String name = names.get(cell);
            ColumnSurvey column = requireNonNull(columns.get(identities.get(cell)));
            boolean unused = header.names().get(cell).isEmpty() && column.isEmpty();
            Optional<DataType> known = options.allText
                            || options.textColumns.stream()
                                    .anyMatch(text -> letters(text).equals(letters(name)))
                    ? Optional.of(DataType.TEXT)
                    : context.columnType(name);
            Optional<ColumnType> type = unused ? Optional.empty() : typing.of(name, column, known.map(DataType::kind));
            if (type.isPresent()) {
                outputs.add(new TableReader.Output(cell, name, type.get()));
            }
        }
        return outputs;
    }

    private void requireTextColumns() {
        Set<String> names = headers.keySet().stream()
                .flatMap(header -> header.keys().stream())
                .collect(Collectors.toCollection(TreeSet::new));
        for (String text : options.textColumns) {
            if (!names.isEmpty() && !columns.containsKey(new Identity(letters(text), 0))) {
                throw new DltException(
                        DltException.Kind.INVALID_CONFIGURATION,
                        "No file has the column \"" + text + "\", which is to be kept as text.",
                        Spelling.suggest(text, names));
            }
        }
    }

    private static List<Identity> identities(Header header) {
        Map<String, Integer> seen = new HashMap<>();
        List<Identity> identities = new ArrayList<>();
        for (String name : header.keys()) {
            String letters = letters(name);
            identities.add(new Identity(letters, seen.merge(letters, 1, Integer::sum) - 1));
        }
        return identities;
    }

    /** Enough of a name that "Zip Code" and "zip_code" meet, as they will in the table. */
    private static String letters(String name) {
        return PUNCTUATION
                .matcher(Normalizer.normalize(name, Normalizer.Form.NFC))
                .replaceAll("")
                .toLowerCase(Locale.ROOT);
    }
}
