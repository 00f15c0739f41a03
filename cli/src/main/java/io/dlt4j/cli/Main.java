package io.dlt4j.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.dlt4j.cli.terminal.Tty;
import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.nio.file.Path;

/** The process: its streams, its signals and its exit status. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        Warmup.start(arguments);
        System.setErr(new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8));
        // Unlike System.out, this stream tells of a full disk or a closed pipe.
        BufferedWriter out =
                new BufferedWriter(new OutputStreamWriter(new FileOutputStream(FileDescriptor.out), UTF_8));
        Caller caller = new Caller(
                Path.of(""), System.getenv(), System.in, out, new PrintWriter(System.err, true, UTF_8), Tty.system());
        Signals.interruptThisThread(Dlt4j.onlyReads(arguments));
        System.exit(Dlt4j.execute(caller, arguments));
    }
}
