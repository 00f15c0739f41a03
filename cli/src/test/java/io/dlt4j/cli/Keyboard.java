package io.dlt4j.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.dlt4j.cli.terminal.Tty;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.OptionalInt;
import org.jline.terminal.Size;
import org.jline.terminal.Terminal;
import org.jline.terminal.impl.DumbTerminal;

/** A terminal on which keys have been typed ahead. */
final class Keyboard implements Tty {
    private final ByteArrayOutputStream screen = new ByteArrayOutputStream();
    private final int width;
    private final String keys;
    private volatile Terminal terminal;

    Keyboard(int width, String keys) {
        this.width = width;
        this.keys = keys;
    }

    @Override
    public OptionalInt width(Stream stream) {
        return OptionalInt.of(width);
    }

    @Override
    public Terminal open() throws IOException {
        Terminal opened =
                new DumbTerminal("test", "ansi", new ByteArrayInputStream(keys.getBytes(UTF_8)), screen, UTF_8);
        opened.setSize(Size.of(width, 24));
        terminal = opened;
        return opened;
    }

    void pressCtrlC() {
        terminal.raise(Terminal.Signal.INT);
    }

    /** What the line editor has written. */
    String screen() {
        return screen.toString(UTF_8);
    }
}
