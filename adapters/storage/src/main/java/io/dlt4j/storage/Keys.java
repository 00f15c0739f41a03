package io.dlt4j.storage;

import java.util.regex.Pattern;

/** The rule that keeps a key inside its folder. */
final class Keys {
    private static final Pattern LEAVING = Pattern.compile("^[/\\\\]|(^|[/\\\\])\\.\\.([/\\\\]|$)");

    private Keys() {}

    static String checked(String key) {
        if (LEAVING.matcher(key).find()) {
            throw new IllegalArgumentException("The key \"" + key + "\" leads out of its folder.");
        }
        return key;
    }
}
