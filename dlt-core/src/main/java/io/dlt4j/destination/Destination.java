package io.dlt4j.destination;

import io.dlt4j.DltException;
import io.dlt4j.internal.Spelling;
import java.nio.file.Path;
import java.util.Locale;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeSet;

/**
 * A place that holds datasets. It is an immutable description that holds no connection, and is safe to share between
 * threads. Its {@code toString} says where it is, without any secret, and tells it from other destinations.
 *
 * <p>Every failure is a {@link DltException}, whose outcome tells the pipeline whether to try again.
 */
public interface Destination {
    /**
     * Finds the destination for a URL such as {@code duckdb:shop.duckdb} among those on the class path.
     *
     * @param folder where a relative path in the URL starts
     */
    static Destination of(String url, Path folder) {
        String scheme = url.substring(0, Math.max(0, url.indexOf(':'))).toLowerCase(Locale.ROOT);
        Set<String> known = new TreeSet<>();
        for (DestinationProvider provider : ServiceLoader.load(DestinationProvider.class)) {
            if (provider.schemes().contains(scheme)) {
                return provider.destination(url, folder);
            }
            known.addAll(provider.schemes());
        }
        // The rest of the URL may hold a password.
        throw new DltException(
                DltException.Kind.INVALID_CONFIGURATION,
                scheme.isEmpty()
                        ? "A destination starts with its kind, as in duckdb:shop.duckdb."
                        : "There is no destination of the kind \"" + scheme + "\" on the class path.",
                Spelling.suggest(scheme, known));
    }

    Capabilities capabilities();

    /** Opens a dataset's committed bookkeeping. This takes no lock and creates nothing. The caller closes it. */
    Bookkeeping read(String dataset);

    /**
     * Becomes the dataset's one writer, waiting for another writer if the engine can, until the thread is interrupted.
     * Once this returns, every earlier commit has either happened or never will. The caller closes it.
     */
    Transaction begin(String dataset);
}
