package io.dlt4j.internal.resource;

import io.dlt4j.Partition;
import java.util.Optional;

/** Some rows of a Parquet file, all of whose other rows are partitions of the same resource. */
public interface ParquetPart extends Partition.ArrowSource {
    /** The whole file, if decoding it would change no value and no type. */
    Optional<Input.Parquet> plainFile();
}
