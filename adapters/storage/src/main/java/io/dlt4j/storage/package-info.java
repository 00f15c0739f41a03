/**
 * Where files are kept. A {@link io.dlt4j.storage.Storage} is a folder on disk or in S3, to read and write; a {@link
 * io.dlt4j.storage.HttpFile} is one file on a web server, to read. S3 needs {@code software.amazon.awssdk:s3}.
 */
@NullMarked
package io.dlt4j.storage;

import org.jspecify.annotations.NullMarked;
