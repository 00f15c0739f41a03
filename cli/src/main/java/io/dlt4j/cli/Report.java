package io.dlt4j.cli;

import java.io.IOException;

/** Prints the report of a committed load. */
final class Report {
    private Report() {}

    /** The exit status is 0 even if nobody can be told, since a caller that tried again would load the rows twice. */
    static int show(Caller caller, String report) {
        try {
            caller.show(report);
            caller.out().flush();
        } catch (IOException e) {
            caller.warn("dlt4j: The load is committed, but its report could not be written: " + e.getMessage() + ".");
        }
        return 0;
    }
}
