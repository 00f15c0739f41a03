package io.dlt4j.internal.state;

import java.util.Optional;

/**
 * What a run does to one resource's state.
 *
 * @param key see {@link PipelineState#key}
 * @param before the state that the records were chosen by; empty if any state would have given the same records
 * @param after empty if the run leaves the state alone
 */
public record StateChange(String key, Optional<ResourceState> before, Optional<ResourceState> after) {}
