package io.dlt4j.files;

import io.dlt4j.DltException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A place that has files. */
sealed interface Location permits Glob, StandardInput {
    Pattern SCHEME = Pattern.compile("[a-zA-Z][a-zA-Z0-9+.-]+://");

    static Location of(String location, Path folder) {
        Matcher scheme = SCHEME.matcher(location);
        if (scheme.lookingAt()) {
            // The rest of a URL may hold a secret.
            throw new DltException(
                    DltException.Kind.INVALID_CONFIGURATION,
                    "Cannot read from " + scheme.group() + " URLs: only local files are supported.",
                    "Download the file first, or pipe it to standard input.");
        }
        return location.startsWith("~/")
                ? new Glob(Path.of(System.getProperty("user.home")), location.substring(2))
                : new Glob(folder, location);
    }

    /** At least one file, in the order in which they are to be read. */
    List<? extends DataFile> files() throws IOException;

    /** A name for the files' table, or an empty one if the location suggests none. */
    String name();
}
