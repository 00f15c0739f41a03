package io.dlt4j.destination;

import java.nio.file.Path;
import java.util.ServiceLoader;
import java.util.Set;

/** Makes a destination from a URL. Found by {@link ServiceLoader}. */
public interface DestinationProvider {
    /** What the URLs have before their first colon, in lower case. */
    Set<String> schemes();

    /** The destination at {@code url}, in which a relative path starts from {@code folder}. Connects to nothing. */
    Destination destination(String url, Path folder);
}
