package io.dlt4j.internal.extract;

import io.dlt4j.ResourceContext;
import java.util.Optional;
import java.util.concurrent.Executors;

/**
 * What a source is told when executors read it. They share no disk, so nothing that it prepares there is of use.
 *
 * @param executors on the driver
 * @param given on an executor, the ticket of the partition to open
 */
record ClusterContext(ResourceContext stage, Optional<Executors> executors, Optional<Object> given)
        implements ForwardingContext {
    @Override
    public <T> Optional<T> ticket(Class<T> type) {
        return given.map(type::cast);
    }

    @Override
    public boolean spoolsAll() {
        return false;
    }
}
