package io.dlt4j.files;

import io.dlt4j.DltException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The files that a resource has loaded, each with its version then. They are in its state, so they commit with the rows. */
final class LoadedFiles {
    private static final Logger LOG = LoggerFactory.getLogger(LoadedFiles.class);
    private static final String KEY = "files";

    private LoadedFiles() {}

    /** Those of the files that are new or have changed. They count as loaded if the run commits. */
    static List<DataFile> claimNew(Collection<DataFile> files, Map<String, Object> state) throws IOException {
        Map<Object, Object> versions = new TreeMap<>();
        if (state.get(KEY) instanceof Map<?, ?> stored) {
            versions.putAll(stored);
        }
        List<DataFile> fresh = new ArrayList<>();
        for (DataFile file : files) {
            Optional<String> version = file.version();
            if (version.isEmpty()) {
                throw new DltException(
                        DltException.Kind.INVALID_CONFIGURATION,
                        "Cannot tell whether " + file.label()
                                + " has changed, since it comes without a time or version.",
                        "Load it every time, and merge it or give it a cursor.");
            } else if (!version.get().equals(versions.put(file.identity(), version.get()))) {
                fresh.add(file);
            }
        }
        state.put(KEY, versions);
        LOG.info("{} of {} files are new or changed", fresh.size(), files.size());
        return fresh;
    }
}
