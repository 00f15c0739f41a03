/**
 * Files on disk or in S3 as a destination, in dlt's layout. Files never change, a manifest lists those that count, and
 * one conditional write of it commits a load. Embedded DuckDB works out merges and runs queries.
 */
@NullMarked
package io.dlt4j.filesystem;

import org.jspecify.annotations.NullMarked;
