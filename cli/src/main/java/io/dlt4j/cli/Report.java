package io.dlt4j.cli;

import java.io.IOException;

/** Prints the report of a committed load. */
final class Report {
    private Report() {}

    /** The exit status is 0 even if nobody can be told, since a caller that tried again would load the rows twice. */
    static int show(Shell shell, String report) {
        try {
            shell.show(report);
            shell.out().flush();
        } catch (IOException e) {
            shell.warn("dlt4j: The load is committed, but its report could not be written: " + e.getMessage() + ".");
        }
        return 0;
    }
}
