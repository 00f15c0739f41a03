package io.dlt4j.cli;

import io.dlt4j.DltException;
import io.dlt4j.cli.terminal.Question;
import java.io.IOException;
import java.util.function.Supplier;
import picocli.CommandLine.Option;

/** Lets a command drop data only when a person, or the flag that stands for one, has agreed. */
final class Consent {
    @Option(
            names = {"-y", "--yes"},
            description = "Drop data without asking.")
    private boolean yes;

    /** Returns if the user agrees to the loss, which is a sentence. */
    void require(Caller caller, Supplier<String> loss) throws IOException {
        if (yes) {
            return;
        }
        String sentence = loss.get();
        if (!caller.tty().isAttended()) {
            throw new IllegalArgumentException(
                    sentence + " There is no terminal to ask on, so nothing was changed. To go ahead, add --yes.");
        }
        caller.warn(sentence);
        if (!Question.isAgreed(caller.tty(), "Go ahead?")) {
            throw new DltException(DltException.Kind.CANCELLED, "Nothing was changed.", "");
        }
    }
}
