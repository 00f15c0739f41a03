package io.dlt4j.internal.normalize;

import io.dlt4j.schema.Contract;
import io.dlt4j.schema.DataType;
import java.util.Collections;
import java.util.Comparator;

/** Settles the type of each column. It asks the destination whether stored numbers fit a wider type. */
record Typing(Sealer.StoredNumbers destination) {
    /** A typed source knows better than any value, and of the others the first decides. */
    private static final Comparator<ColumnProfile> DECIDES =
            Comparator.comparing((ColumnProfile profile) -> !profile.declared()).thenComparing(ColumnProfile::first);

    private static final int DIGITS_OF_BIGINT = 19;

    void settle(TablePlan table, ColumnPlan column) {
        if (column.isDeclared() || column.profiles.isEmpty()) {
            return;
        }
        NumberRange numbers = column.profiles.values().stream()
                .map(ColumnProfile::numbers)
                .reduce(NumberRange.NONE, NumberRange::merge);
        if (column.stored.isEmpty()) {
            column.type = numbers.widen(
                    Collections.min(column.profiles.values(), DECIDES).firstType());
        } else if (table.contract.dataType() == Contract.Mode.EVOLVE) {
            DataType wider = column.isKey() ? numbers.widenBits(column.type) : numbers.widen(column.type);
            boolean fits = surelyFits(column.type, wider) || destination.fits(table.name, column.stored.get(), wider);
            column.type = fits ? wider : numbers.widenBits(column.type);
        }
    }

    private static boolean surelyFits(DataType stored, DataType wider) {
        return switch (wider.kind()) {
            case DOUBLE -> stored.kind() == DataType.Kind.DOUBLE || stored.precision() < Long.SIZE;
            case DECIMAL ->
                wider.precision() - wider.scale()
                        >= (stored.kind() == DataType.Kind.BIGINT
                                ? DIGITS_OF_BIGINT
                                : stored.precision() - stored.scale());
            default -> true;
        };
    }
}
