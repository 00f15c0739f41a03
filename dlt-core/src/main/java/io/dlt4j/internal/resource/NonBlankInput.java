package io.dlt4j.internal.resource;

import io.dlt4j.DltException;
import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.io.input.ProxyInputStream;

/**
 * Bytes that must hold a JSON document. A failed export leaves a blank file, which taken for no records would empty a
 * table that it replaces.
 */
public final class NonBlankInput extends ProxyInputStream {
    private final String label;
    private final String remedy;
    private boolean blank = true;

    /** Takes ownership of the bytes. The remedy tells how to say that they are JSON Lines, which may be empty. */
    public NonBlankInput(InputStream bytes, String label, String remedy) {
        super(bytes);
        this.label = label;
        this.remedy = remedy;
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] buffer) throws IOException {
        return read(buffer, 0, buffer.length);
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
        int count = super.read(buffer, offset, length);
        // Java's bytes are signed, so those of a byte order mark are below a space too.
        for (int index = 0; blank && index < count; index++) {
            blank = buffer[offset + index] <= ' ';
        }
        if (blank && count < 0) {
            throw new DltException(
                    DltException.Kind.MALFORMED_INPUT,
                    "Cannot read " + label + ": it is empty, without even [] for no records.",
                    "Export it again. If it is JSON Lines, which may be empty, " + remedy + ".");
        }
        return count;
    }
}
