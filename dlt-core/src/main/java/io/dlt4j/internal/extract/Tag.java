package io.dlt4j.internal.extract;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.dlt4j.DltException;
import io.dlt4j.internal.Json;
import io.dlt4j.internal.batch.Arena;
import io.dlt4j.internal.batch.Batch;
import io.dlt4j.internal.batch.Column;
import io.dlt4j.internal.batch.Rows;
import io.dlt4j.internal.batch.ValueType;
import io.dlt4j.internal.batch.VectorBuilder;
import io.dlt4j.internal.resource.Origin;
import io.dlt4j.schema.DataType;
import io.dlt4j.schema.KeyPath;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A key with one text, which is added to every record of a partition. */
record Tag(String key, String text, Origin origin) {
    /** The batch with one more column. */
    Batch addTo(Batch batch, Arena arena) {
        Rows rows = batch.rows();
        KeyPath path = KeyPath.of(key);
        if (rows.columns().stream().anyMatch(column -> column.path().equals(path))) {
            throw taken(origin.name());
        }
        byte[] bytes = text.getBytes(UTF_8);
        VectorBuilder values = new VectorBuilder(DataType.TEXT, rows.count());
        for (int row = 0; row < rows.count(); row++) {
            values.setBytes(row, bytes, 0, bytes.length);
        }
        List<Column> columns = new ArrayList<>(rows.columns());
        columns.add(new Column(path, ValueType.of(DataType.TEXT), true, values.build(rows.count(), arena)));
        return new Batch(
                new Rows(rows.path(), rows.declared(), rows.count(), rows.parents(), columns, rows.lists()),
                origin,
                batch.places());
    }

    /** The same for one record that a decoder made. A bare value first gets the key that its column would. */
    @SuppressWarnings("unchecked") // Arrow's records are maps with text for keys.
    Object addTo(Object record, long place) {
        boolean had;
        if (record instanceof JsonNode json) {
            ObjectNode object = json instanceof ObjectNode already
                    ? already
                    : Json.MAPPER.createObjectNode().set(json.isArray() ? "list" : "value", json);
            had = object.hasNonNull(key);
            record = object.put(key, text);
        } else {
            had = ((Map<String, Object>) record).put(key, text) != null;
        }
        if (had) {
            throw taken(origin.describe(place));
        }
        return record;
    }

    private DltException taken(String place) {
        return new DltException(
                DltException.Kind.INVALID_CONFIGURATION,
                "Cannot add the column \"" + key + "\" to " + place + ", which has one of that name.",
                "Choose another name for it.");
    }
}
