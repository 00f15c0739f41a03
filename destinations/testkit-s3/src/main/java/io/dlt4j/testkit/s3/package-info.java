/** An S3 server for tests: s3proxy, in a JVM of its own. */
@NullMarked
package io.dlt4j.testkit.s3;

import org.jspecify.annotations.NullMarked;
