package io.dlt4j.snowflake;

import java.util.HashMap;
import java.util.Map;
import java.util.function.BooleanSupplier;

/** As in Snowflake, an UPDATE or DELETE locks its whole table until its transaction ends. */
final class TableLocks {
    private final Map<String, Object> holders = new HashMap<>();

    synchronized void lock(String table, Object session, BooleanSupplier cancelled) {
        try {
            while (holders.computeIfAbsent(table, free -> session) != session) {
                if (cancelled.getAsBoolean()) {
                    throw new Refusal(604, "57014", "SQL execution canceled");
                }
                wait(20);
            }
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    synchronized void unlockAll(Object session) {
        holders.values().removeIf(holder -> holder == session);
        notifyAll();
    }
}
