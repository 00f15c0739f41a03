package io.dlt4j.files;

import io.dlt4j.DltException;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.io.IOUtils;

/** Unpacks gzip. The first bytes decide, since a pipe has no name to go by. */
final class Compression {
    private static final int SIGNATURE_BYTES = 2;
    private static final int BUFFER_BYTES = 1 << 16;

    private Compression() {}

    /** Consumes the first bytes. */
    static boolean isPacked(InputStream bytes) throws IOException {
        byte[] signature = bytes.readNBytes(SIGNATURE_BYTES);
        return GzipCompressorInputStream.matches(signature, signature.length);
    }

    /** Takes ownership of {@code raw}. */
    static InputStream unpack(InputStream raw, String label) {
        InputStream bytes = new BufferedInputStream(raw, BUFFER_BYTES);
        try {
            bytes.mark(SIGNATURE_BYTES);
            boolean packed = isPacked(bytes);
            bytes.reset();
            // The JDK's reader silently stops after a member when the next has not arrived yet, or is damaged.
            return packed
                    ? GzipCompressorInputStream.builder()
                            .setInputStream(bytes)
                            .setDecompressConcatenated(true)
                            .get()
                    : bytes;
        } catch (IOException e) {
            IOUtils.closeQuietly(bytes, e::addSuppressed);
            String reason = e instanceof EOFException ? "it is cut short" : e.getMessage();
            throw new DltException(
                    DltException.Kind.SOURCE_FAILED,
                    "Cannot read " + label + ": " + reason + ".",
                    "See that it is whole and readable.",
                    e);
        }
    }
}
