package io.dlt4j.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.List;
import java.util.OptionalInt;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import org.jline.terminal.spi.SystemStream;
import org.jline.terminal.spi.TerminalProvider;

/** The terminal of this process. {@code System.console()} knows neither its width nor anything of standard error. */
final class SystemTty implements Tty {
    /** For a terminal that does not know its size, as in a container that was given none. */
    private static final int USUAL_WIDTH = 80;

    @Override
    public OptionalInt width(Stream stream) {
        return Providers.width(stream);
    }

    @Override
    public Terminal open() throws IOException {
        return Providers.builder()
                .system(true)
                .systemOutput(TerminalBuilder.SystemOutput.SysErrOrSysOut)
                .encoding(UTF_8)
                .graphemeCluster(false)
                .build();
    }

    /** Apart, so that JLine and its native library are loaded at their first use. */
    private static final class Providers {
        private static final List<TerminalProvider> ALL = builder().getProviders(null, new IllegalStateException());

        static TerminalBuilder builder() {
            return TerminalBuilder.builder().ffm(false);
        }

        static OptionalInt width(Stream stream) {
            SystemStream system = switch (stream) {
                case INPUT -> SystemStream.Input;
                case OUTPUT -> SystemStream.Output;
                case ERROR -> SystemStream.Error;
            };
            if (ALL.isEmpty() || !ALL.get(0).isSystemStream(system)) {
                return OptionalInt.empty();
            }
            int width = ALL.get(0).systemStreamWidth(system);
            return OptionalInt.of(width > 0 ? width : USUAL_WIDTH);
        }
    }
}
