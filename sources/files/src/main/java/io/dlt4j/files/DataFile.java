package io.dlt4j.files;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Optional;

/** One file, wherever it is. Equal to another that stands for the same file. */
sealed interface DataFile permits LocalFile, StandardInput {
    /** What messages call the file. It ends in the file's extensions, and holds no secret. */
    String label();

    /** The bytes, unpacked. The caller closes them. */
    InputStream open() throws IOException;

    /** A file on disk that holds those same bytes, for a format that reads several parts at once. */
    Optional<Path> seekable() throws IOException;
}
