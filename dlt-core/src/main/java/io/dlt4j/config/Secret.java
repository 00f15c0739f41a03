package io.dlt4j.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.net.URLEncoder;
import java.security.MessageDigest;
import org.jspecify.annotations.Nullable;

/** Text that is never printed, logged or serialized. Only {@link #reveal} gives it out. */
public final class Secret {
    private static final String HIDDEN = "***";

    private final String text;

    private Secret(String text) {
        this.text = text;
    }

    public static Secret of(String text) {
        return new Secret(requireNonNull(text, "A secret cannot be null."));
    }

    /** The text itself, for the one place that needs it. */
    public String reveal() {
        return text;
    }

    /** Someone else's message, without this secret as it is or as a URL spells it. */
    public String redact(String message) {
        return redact(message, HIDDEN);
    }

    /** The same, with {@code standIn} in the secret's place. */
    public String redact(String message, String standIn) {
        if (text.isEmpty()) {
            return message;
        }
        String encoded = URLEncoder.encode(text, UTF_8);
        return message.replace(encoded.replace("+", "%20"), standIn)
                .replace(encoded, standIn)
                .replace(text, standIn);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Secret secret
                && MessageDigest.isEqual(text.getBytes(UTF_8), secret.text.getBytes(UTF_8));
    }

    /** The same for every secret, since a hash would tell something of the text. */
    @Override
    public int hashCode() {
        return HIDDEN.hashCode();
    }

    @Override
    public String toString() {
        return HIDDEN;
    }
}
