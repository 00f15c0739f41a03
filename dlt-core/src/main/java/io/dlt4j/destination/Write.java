package io.dlt4j.destination;

import io.dlt4j.schema.MergeStrategy;
import io.dlt4j.schema.SortOrder;
import java.util.List;
import java.util.Optional;

/** What to do with a family's stored rows. */
public sealed interface Write {
    /** Keep them. */
    record Append() implements Write {}

    /** Remove them from every table of the family. */
    record Replace() implements Write {}

    /**
     * Match them with the new rows. Columns are those of the root table, and no key is ever NULL. A new nested row
     * belongs to the new root row with its {@code _dlt_position}; a stored one, to the row that its {@code _dlt_root_id}
     * names. Nested rows share the fate of their root row.
     *
     * <p>First, of the new rows that share a primary key (under SCD2, a {@code _dlt_id}), one wins: the first by
     * {@code dedupSort}, nulls last, and then the one with the highest position. Without a primary key all win. Then:
     *
     * <ul>
     *   <li>{@code DELETE_INSERT} and {@code UPSERT} delete the stored rows that share a primary key or a merge key
     *       with any new row, and insert the winners.
     *   <li>{@code INSERT_ONLY} inserts the winners whose primary key is not stored.
     *   <li>{@code SCD2} sets {@code _dlt_valid_to} on each current row whose {@code _dlt_id} no new row has; with a
     *       merge key, only if a new row has that key. It inserts the winners whose {@code _dlt_id} is not current,
     *       and their nested rows only if that id was never stored.
     * </ul>
     *
     * <p>A winner that {@code hardDelete} marks is not inserted: {@code true} in a bool column, any value in another.
     */
    record Merge(
            MergeStrategy strategy,
            List<String> primaryKey,
            List<String> mergeKey,
            Optional<DedupSort> dedupSort,
            Optional<String> hardDelete)
            implements Write {
        public Merge {
            primaryKey = List.copyOf(primaryKey);
            mergeKey = List.copyOf(mergeKey);
        }
    }

    /** The column that ranks the records of one key. */
    record DedupSort(String column, SortOrder order) {}
}
