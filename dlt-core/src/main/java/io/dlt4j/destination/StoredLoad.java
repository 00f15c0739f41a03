package io.dlt4j.destination;

import java.time.Instant;

/** A row of {@code _dlt_loads}, whose status is always 0. */
public record StoredLoad(String loadId, String schemaName, Instant insertedAt, String schemaVersionHash) {}
