package io.dlt4j.files;

import io.dlt4j.config.Secret;
import io.dlt4j.storage.S3Settings;
import java.util.Map;

/** What it takes to be let in to remote files. */
record Access(S3Settings s3, Map<String, Secret> headers) {
    static final Access DEFAULT = new Access(S3Settings.DEFAULT, Map.of());
}
