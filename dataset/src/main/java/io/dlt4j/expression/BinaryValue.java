package io.dlt4j.expression;

/** Bytes, which sort as unsigned. A cast from or to text goes by UTF-8. */
public final class BinaryValue extends TypedValue<byte[], BinaryValue> {
    BinaryValue(Node node) {
        super(node);
    }

    public NumberValue length() {
        return new NumberValue(Operations.BYTE_LENGTH.call(this));
    }

    /** Two lower-case digits for each byte. */
    public TextValue hex() {
        return new TextValue(Operations.HEX.call(this));
    }

    /** The hash in lower-case hexadecimal. */
    public TextValue md5() {
        return new TextValue(Operations.MD5.call(this));
    }

    public TextValue sha256() {
        return new TextValue(Operations.SHA256.call(this));
    }

    @Override
    BinaryValue with(Node node) {
        return new BinaryValue(node);
    }
}
