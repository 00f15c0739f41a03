package io.dlt4j.storage;

import java.time.Instant;

/**
 * A file in a {@link Storage}.
 *
 * @param key its path from the storage's folder, with {@code /} between the names
 * @param size in bytes
 */
public record StoredFile(String key, long size, Instant modified) {}
