package io.dlt4j.destination;

import io.dlt4j.schema.DatasetSchema;
import java.time.Instant;

/** A row of {@code _dlt_version}. {@link DatasetSchema#parse} reads its {@code schema}. */
public record StoredSchema(
        long version, long engineVersion, Instant insertedAt, String schemaName, String versionHash, String schema) {
    /** The version of dlt's schema layout that dlt4j writes. */
    public static final int ENGINE_VERSION = 11;
}
