/** What sources and destinations both need of JDBC: results as streamed Arrow batches, and Java values as parameters. */
@NullMarked
package io.dlt4j.jdbc;

import org.jspecify.annotations.NullMarked;
