package io.dlt4j.snowflake;

/** An error with Snowflake's code and words for it. */
final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1L;

    final int code;
    final String state;

    Refusal(int code, String state, String message) {
        super(message);
        this.code = code;
        this.state = state;
    }

    static Refusal syntax(String what) {
        return new Refusal(1003, "42000", "SQL compilation error:\nsyntax error: unexpected " + what);
    }

    static Refusal missing(String what) {
        return new Refusal(2003, "42S02", "SQL compilation error:\n" + what + " does not exist or not authorized.");
    }
}
