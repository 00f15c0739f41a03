package io.dlt4j;

import io.dlt4j.destination.StoredLoad;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Where a pipeline stands.
 *
 * @param loads those that it has committed, the oldest first
 * @param cursors ordered by resource
 * @param cursorsByParent those of resources that are fetched for each record of another, ordered by resource
 * @param unfinished the loads that have committed checkpoints and not ended, ordered by resource
 * @param waiting the newest package in the work folder that is extracted but not committed
 */
public record PipelineStatus(
        String pipeline,
        String dataset,
        List<StoredLoad> loads,
        List<Cursor> cursors,
        List<CursorsByParent> cursorsByParent,
        List<UnfinishedLoad> unfinished,
        Optional<WaitingPackage> waiting) {

    /**
     * A stored cursor.
     *
     * @param table where the resource loads, if that is not the table of its own name
     * @param column the cursor's path, as a column for it is named
     * @param lastValue in the source's spelling
     */
    public record Cursor(String resource, Optional<String> table, String column, String lastValue) {}

    /**
     * The cursors of a resource that has one for each parent. Only digests of the parents are stored, so they are counted.
     *
     * @param table where the resource loads, if that is not the table of its own name
     * @param column the cursors' path, as a column for it is named
     * @param parents those that have ever had a record
     */
    public record CursorsByParent(String resource, Optional<String> table, String column, long parents) {}

    /**
     * A resource's load that is running, or that its next run will go on with.
     *
     * @param table where the resource loads, if that is not the table of its own name
     * @param since when its first run began
     * @param records those that its checkpoints have committed
     * @param staged whether they stay out of the resource's tables until the end
     * @param position how far it has come, for a person to read
     */
    public record UnfinishedLoad(
            String resource, Optional<String> table, Instant since, long records, boolean staged, String position) {}

    /**
     * A load that {@link Pipeline#resume} would commit and a new run would drop.
     *
     * @param records for each of its resources, how many it holds
     */
    public record WaitingPackage(String loadId, Path folder, Map<String, Long> records) {
        public WaitingPackage {
            records = Collections.unmodifiableMap(new LinkedHashMap<>(records));
        }
    }

    public PipelineStatus {
        loads = List.copyOf(loads);
        cursors = List.copyOf(cursors);
        cursorsByParent = List.copyOf(cursorsByParent);
        unfinished = List.copyOf(unfinished);
    }
}
