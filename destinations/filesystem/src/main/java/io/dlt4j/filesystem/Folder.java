package io.dlt4j.filesystem;

import io.dlt4j.DltException;
import io.dlt4j.storage.Storage;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Set;

/** One dataset's folder, with what differs between a disk and S3. Safe for many threads. */
interface Folder extends AutoCloseable {
    Storage storage();

    /**
     * Waits until no other writer is at work, or the thread is interrupted. The lock only spares writers a wasted load:
     * the manifest keeps the dataset whole even if two hold it.
     */
    Closeable lock() throws IOException;

    /** A new local path, for the lock's holder to write and then {@linkplain Storage#move move}. Nothing stays there. */
    Path stage() throws IOException;

    /** A file where DuckDB can read it. */
    Path local(String key) throws IOException;

    /** Lets go of any {@link #local} copies but these. */
    default void keepOnly(Set<String> keys) {}

    default void delete(Collection<String> keys) throws IOException {
        storage().delete(keys);
    }

    /** Says what went wrong. The action completes "Cannot ...". */
    DltException explain(String action, IOException failure);

    @Override
    void close();

    /** The failure of a file that the manifest lists. */
    static DltException missing(String detail, Exception failure) {
        return new DltException(
                DltException.Kind.DESTINATION_FAILED,
                "A file of the dataset is gone: " + detail + ".",
                "If a load has replaced it meanwhile, read again. If it was deleted by hand, restore it or replace its"
                        + " table.",
                failure);
    }
}
