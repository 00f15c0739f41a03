package io.dlt4j.transforms;

import static java.util.stream.Collectors.toSet;

import io.dlt4j.DltException;
import io.dlt4j.internal.batch.Batch;
import io.dlt4j.internal.batch.Column;
import io.dlt4j.internal.batch.Rows;
import io.dlt4j.internal.batch.ValueType;
import io.dlt4j.internal.naming.Names;
import io.dlt4j.internal.transform.Transform;
import io.dlt4j.internal.value.IsoTimestamp;
import io.dlt4j.schema.DataType;
import io.dlt4j.schema.KeyPath;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads records to find the one flat table that holds them all, however they were batched. */
final class Survey {
    private final Transform.Context context;
    private final List<Wish> wishes;
    private final Map<KeyPath, Set<ValueType>> singles = new LinkedHashMap<>();
    private final Set<KeyPath> lists = new LinkedHashSet<>();
    private final Set<KeyPath> typedLists = new HashSet<>();
    /** The names for which a record has two keys. */
    private final Set<String> contested = new HashSet<>();

    private boolean declared = true;

    private Survey(Transform.Context context, List<Wish> wishes) {
        this.context = context;
        this.wishes = wishes;
    }

    /** A column, and the types that have held all its values so far, the best first. */
    private record Draft(Wish wish, Map<KeyPath, Integer> depths, List<DataType> candidates) {}

    /** @param batches lends all batches in source order, each time that it is called */
    static FlatLayout of(Consumer<Consumer<Batch>> batches, List<Wish> wishes, Transform.Context context) {
        Survey survey = new Survey(context, wishes);
        batches.accept(survey::add);
        List<Draft> drafts = survey.drafts();
        List<Draft> doubtful =
                drafts.stream().filter(draft -> draft.candidates().size() > 1).toList();
        if (!doubtful.isEmpty()) {
            batches.accept(batch -> doubtful.forEach(draft -> narrow(draft, batch)));
        }
        return new FlatLayout(
                drafts.stream().map(draft -> survey.settled(draft, batches)).toList(),
                survey.declared && !(survey.singles.isEmpty() && survey.lists.isEmpty()),
                context);
    }

    private void add(Batch batch) {
        Rows rows = batch.rows();
        declared &= rows.declared();
        Map<String, BitSet> taken = new HashMap<>();
        Set<KeyPath> claimed = new HashSet<>();
        for (Column column : rows.columns()) {
            singles.computeIfAbsent(column.path(), path -> new HashSet<>()).add(column.type());
            // A declared column is there in every row. Those of its own path never meet it.
            BitSet present = column.present();
            if (column.declared() && claimed.add(column.path())) {
                present.set(batch.count());
            }
            claim(column.path(), present, taken);
        }
        for (Rows list : rows.lists()) {
            lists.add(list.path());
            if (TypedList.hasTypes(list)) {
                typedLists.add(list.path());
            }
            claim(list.path(), list.owners(), taken);
        }
    }

    private void claim(KeyPath path, BitSet rows, Map<String, BitSet> taken) {
        String group = context.names().group(path);
        BitSet others = taken.computeIfAbsent(group, unused -> new BitSet());
        if (others.intersects(rows)) {
            contested.add(group);
        }
        others.or(rows);
    }

    private List<Draft> drafts() {
        Names names = context.names();
        Map<Object, Draft> drafts = new LinkedHashMap<>();
        Set<String> taken =
                wishes.stream().map(wish -> Names.folded(wish.name())).collect(Collectors.toCollection(HashSet::new));
        Stream.concat(singles.keySet().stream(), lists.stream()).distinct().forEach(path -> {
            List<Wish> naming = wishes.stream()
                    .filter(wish -> wish.depthIn(path, names) > 0)
                    .toList();
            boolean shared = contested.contains(names.group(path));
            if (naming.size() > 1 || (shared && !naming.isEmpty())) {
                throw new DltException(
                        DltException.Kind.INVALID_QUERY,
                        naming.size() > 1
                                ? "Both \"" + naming.get(0).name() + "\" and \""
                                        + naming.get(1).name() + "\" name the values of " + path + "."
                                : "A record has two keys for \"" + naming.get(0).name() + "\".",
                        "Settle that in a row-wise transform before this one.");
            }
            Object owner = naming.isEmpty() ? (shared ? path : names.group(path)) : naming.get(0);
            drafts.computeIfAbsent(
                            owner, unused -> draft(naming.isEmpty() ? unused(names.full(path), taken) : naming.get(0)))
                    .depths()
                    .put(
                            path,
                            naming.isEmpty()
                                    ? path.keys().size()
                                    : naming.get(0).depthIn(path, names));
        });
        wishes.forEach(wish -> drafts.computeIfAbsent(wish, unused -> draft(wish)));
        drafts.values().forEach(draft -> draft.candidates().addAll(candidates(draft)));
        return List.copyOf(drafts.values());
    }

    private static Draft draft(Wish wish) {
        return new Draft(wish, new LinkedHashMap<>(), new ArrayList<>());
    }

    private static Wish unused(String name, Set<String> taken) {
        String free = name;
        for (int number = 2; !taken.add(Names.folded(free)); number++) {
            free = name + "_" + number;
        }
        return new Wish(free, Optional.empty());
    }

    /** The last is taken without a look at the values. */
    private List<DataType> candidates(Draft draft) {
        Wish wish = draft.wish();
        Set<ValueType> types = types(draft);
        Optional<DataType> held = heldAs(draft).filter(wish::takes);
        if (draft.depths().isEmpty() || held.isPresent()) {
            return List.of(held.orElse(wish.nullType()));
        } else if (wish.kind().isPresent()) {
            return Wish.family(wish.kind().get());
        } else if (isNested(draft)) {
            return List.of(DataType.JSON);
        } else if (types.equals(Set.of(ValueType.STRING))) {
            return List.of(DataType.TIMESTAMP, DataType.TEXT);
        } else if (types.stream().allMatch(type -> type.type().isNumber())) {
            return Stream.concat(Wish.NUMBERS.stream(), Stream.of(DataType.JSON))
                    .toList();
        }
        return List.of(
                Set.of(ValueType.STRING, ValueType.of(DataType.TEXT)).containsAll(types)
                        ? DataType.TEXT
                        : DataType.JSON);
    }

    private static void narrow(Draft draft, Batch batch) {
        Part part = new Part(batch.count());
        batch.rows().columns().forEach(column -> part.add(column, draft.depths().getOrDefault(column.path(), 0)));
        List<DataType> candidates = draft.candidates();
        for (int row = 0; row < batch.count() && candidates.size() > 1; row++) {
            Object value = part.get(row);
            if (value != null) {
                List<DataType> refusing = candidates.stream()
                        .filter(type -> !holds(type, value, draft.wish()))
                        .toList();
                if (refusing.size() == candidates.size()) {
                    throw draft.wish().refusal(value, batch.place(row));
                }
                candidates.removeAll(refusing);
            }
        }
    }

    /** Unasked, text is a timestamp only where a load would take it for one, and would keep all its digits. */
    private static boolean holds(DataType type, Object value, Wish wish) {
        if (wish.kind().isEmpty() && type.equals(DataType.TIMESTAMP)) {
            return IsoTimestamp.of(value.toString())
                    .filter(time -> !time.isFinerThanMicros())
                    .isPresent();
        }
        return type.equals(DataType.JSON) || Wish.convert(value, type) != null;
    }

    private FlatLayout.Slot settled(Draft draft, Consumer<Consumer<Batch>> batches) {
        DataType type = draft.candidates().get(0);
        boolean loose = type.equals(DataType.JSON)
                ? !heldAs(draft).equals(Optional.of(DataType.JSON))
                : types(draft).contains(ValueType.STRING);
        return new FlatLayout.Slot(draft.wish(), type, draft.depths(), loose, typedList(draft, batches));
    }

    /** For a column that has nothing but one list, whose items can all be given a type. */
    private Optional<TypedList> typedList(Draft draft, Consumer<Consumer<Batch>> batches) {
        return draft.depths().entrySet().stream()
                .filter(path -> draft.depths().size() == 1
                        && path.getValue() == path.getKey().keys().size())
                .map(Map.Entry::getKey)
                .filter(path -> typedLists.contains(path)
                        && !singles.containsKey(path)
                        && draft.wish().takes(DataType.JSON))
                .map(path -> new TypedList(
                        path,
                        of(
                                action -> batches.accept(batch -> action.accept(TypedList.itemsAt(path, batch))),
                                List.of(),
                                context)))
                .filter(list -> list.items().isTyped())
                .findFirst();
    }

    /** The one type that all values are held in, if there is one. */
    private Optional<DataType> heldAs(Draft draft) {
        Set<ValueType> types = types(draft);
        return types.stream()
                .filter(type -> types.size() == 1 && !isNested(draft) && type.form() == ValueType.Form.NATIVE)
                .map(ValueType::type)
                .findFirst();
    }

    private Set<ValueType> types(Draft draft) {
        return draft.depths().keySet().stream()
                .flatMap(path -> singles.getOrDefault(path, Set.of()).stream())
                .collect(toSet());
    }

    private boolean isNested(Draft draft) {
        return draft.depths().entrySet().stream()
                .anyMatch(path -> lists.contains(path.getKey())
                        || path.getValue() < path.getKey().keys().size());
    }
}
