package io.dlt4j.internal.decode;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.dlt4j.internal.value.Spelled;
import java.io.IOException;
import java.math.BigDecimal;

/** Reads JSON as Jackson nodes that load just as the text would: a repeated key and a number's spelling are kept. */
final class JsonTrees {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    private JsonTrees() {}

    static JsonNode read(JsonParser parser, Guard guard, int depth) throws IOException {
        return switch (parser.currentToken()) {
            case START_OBJECT -> object(parser, guard, depth + 1);
            case START_ARRAY -> array(parser, guard, depth + 1);
            case VALUE_STRING -> NODES.textNode(parser.getText());
            case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> number(parser);
            case VALUE_TRUE, VALUE_FALSE -> NODES.booleanNode(parser.getBooleanValue());
            default -> NODES.nullNode();
        };
    }

    private static JsonNode object(JsonParser parser, Guard guard, int depth) throws IOException {
        guard.checkDepth(depth);
        ObjectNode object = NODES.objectNode();
        for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
            parser.nextToken();
            JsonNode value = read(parser, guard, depth);
            while (object.hasNonNull(key)) {
                key = Level.repeated(key);
            }
            object.set(key, value);
        }
        return object;
    }

    private static JsonNode array(JsonParser parser, Guard guard, int depth) throws IOException {
        guard.checkDepth(depth);
        ArrayNode array = NODES.arrayNode();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            array.add(read(parser, guard, depth));
        }
        return array;
    }

    private static JsonNode number(JsonParser parser) throws IOException {
        if (!JsonDecoder.isFinite(parser)) {
            return NODES.numberNode(parser.getDoubleValue());
        } else if (parser.isExpectedNumberIntToken() && parser.getNumberType() != JsonParser.NumberType.BIG_INTEGER) {
            return parser.getNumberType() == JsonParser.NumberType.INT
                    ? NODES.numberNode(parser.getIntValue())
                    : NODES.numberNode(parser.getLongValue());
        }
        Spelled.Literal literal = new Spelled.Literal(parser.getText());
        return literal.number()
                .<JsonNode>map(number -> new LiteralNode(number, literal.text()))
                .orElseGet(() -> NODES.textNode(literal.text()));
    }

    private static final class LiteralNode extends DecimalNode {
        private static final long serialVersionUID = 1L;

        private final String text;

        LiteralNode(BigDecimal number, String text) {
            super(number);
            this.text = text;
        }

        @Override
        public String asText() {
            return text;
        }
    }
}
