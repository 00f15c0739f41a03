package io.dlt4j.files.table;

import java.util.List;
import java.util.Optional;

/**
 * The first reading of a table, or of a part of one.
 *
 * @param lines how many the part has, if it is not a file's last
 * @param last the last record
 */
record Survey(List<ColumnSurvey> columns, long lines, Optional<Line> last) {
    /** A record's cells. */
    record Line(long number, List<String> cells) {}

    /** This survey, having taken in that of the file's next part. */
    Survey then(Survey later) {
        for (int column = 0; column < columns.size(); column++) {
            columns.get(column).add(later.columns.get(column), lines);
        }
        return new Survey(
                columns,
                lines + later.lines,
                later.last
                        .map(line -> new Line(lines + line.number(), line.cells()))
                        .or(() -> last));
    }
}
