package io.dlt4j.cli.terminal;

import java.io.IOException;
import java.io.Writer;
import java.util.OptionalInt;
import org.jline.terminal.Terminal;

/** The terminal behind a command's standard streams. A question may load JLine, so a quick load asks none. */
public interface Tty {
    /** For streams that are all files or pipes. */
    Tty NONE = new Tty() {
        @Override
        public OptionalInt width(Stream stream) {
            return OptionalInt.empty();
        }

        @Override
        public Terminal open() throws IOException {
            throw new IOException("There is no terminal");
        }
    };

    enum Stream {
        INPUT(0),
        OUTPUT(1),
        ERROR(2);

        final int descriptor;

        Stream(int descriptor) {
            this.descriptor = descriptor;
        }
    }

    /** That of this process. */
    static Tty system() {
        return new SystemTty();
    }

    /** The columns that the stream's terminal has now. Empty if the stream is a file or a pipe. */
    OptionalInt width(Stream stream);

    /** Whether a person can read a prompt and answer it. */
    default boolean isAttended() {
        return width(Stream.INPUT).isPresent()
                && (width(Stream.ERROR).isPresent() || width(Stream.OUTPUT).isPresent());
    }

    /** Standard output for exact values: a terminal has their control characters escaped, and a file or a pipe does not. */
    default Writer guard(Writer out) {
        return width(Stream.OUTPUT).isPresent() ? Printable.writer(out) : out;
    }

    /** Takes over a terminal that {@link #isAttended}. The caller closes it. */
    Terminal open() throws IOException;
}
