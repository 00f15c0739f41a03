package io.dlt4j;

/**
 * How much input a pipeline takes before it refuses. Start from {@link #DEFAULT}.
 *
 * @param maxDepth how deep objects and lists may nest in a record
 * @param maxRecordBytes the size of one JSON record
 * @param maxColumns the columns of one table; the destination's own limit holds too
 * @param maxTables the tables that one resource writes, nested ones included
 */
public record Limits(int maxDepth, long maxRecordBytes, int maxColumns, int maxTables) {
    /** 200 deep, 256 MB a record, 4,000 columns a table and 1,000 tables a resource. */
    public static final Limits DEFAULT = new Limits(200, 256L << 20, 4_000, 1_000);

    private static final int DEEPEST = 900;
    private static final long LARGEST_RECORD = 1L << 30;

    public Limits {
        if (maxDepth < 1 || maxRecordBytes < 1 || maxColumns < 1 || maxTables < 1) {
            throw new IllegalArgumentException("A limit must be at least 1.");
        }
        if (maxDepth > DEEPEST || maxRecordBytes > LARGEST_RECORD) {
            throw new IllegalArgumentException("A record can be at most " + DEEPEST + " deep and 1 GB long.");
        }
    }

    public Limits withMaxDepth(int depth) {
        return new Limits(depth, maxRecordBytes, maxColumns, maxTables);
    }

    public Limits withMaxRecordBytes(long bytes) {
        return new Limits(maxDepth, bytes, maxColumns, maxTables);
    }

    public Limits withMaxColumns(int columns) {
        return new Limits(maxDepth, maxRecordBytes, columns, maxTables);
    }

    public Limits withMaxTables(int tables) {
        return new Limits(maxDepth, maxRecordBytes, maxColumns, tables);
    }
}
