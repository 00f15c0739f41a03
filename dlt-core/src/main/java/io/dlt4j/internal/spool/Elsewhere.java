package io.dlt4j.internal.spool;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.util.Optional;

/** Gets one reader the segments that belong to a package, and are not in its folder. For one thread at a time. */
public interface Elsewhere extends Closeable {
    /** A file that has the segment at its offset until the next call, unless the segment is in the folder. */
    Optional<FileChannel> fileWith(Chunk chunk, Chunk.Segment segment) throws IOException;
}
