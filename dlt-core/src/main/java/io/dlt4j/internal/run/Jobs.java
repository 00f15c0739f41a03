package io.dlt4j.internal.run;

import io.dlt4j.DltException;
import io.dlt4j.internal.naming.Names;
import io.dlt4j.internal.resource.HintRules;
import io.dlt4j.internal.resource.Job;
import io.dlt4j.internal.resource.Settings;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Readies the resources of one run. */
final class Jobs {
    private Jobs() {}

    /** The jobs with their sources' keys, unless their hints are at odds with each other or with the destination. */
    static List<Job> checked(List<Job> given, Settings settings) {
        List<Job> jobs = given.stream().map(Job::withSourceKey).toList();
        Names names = settings.names();
        Set<String> seen = new HashSet<>();
        Map<String, Job> byTable = new HashMap<>();
        for (Job job : jobs) {
            if (!seen.add(job.name())) {
                throw new DltException(
                        DltException.Kind.INVALID_HINTS,
                        "Two resources of this run are named " + job.name() + ", and would share one cursor.",
                        "Name them differently. They can still load into one table.");
            }
            HintRules.check(job, settings.destination().capabilities());
            String table = names.of(job.hints().table().orElse(job.name()));
            Job other = job.flow().isRouted() ? null : byTable.putIfAbsent(table, job);
            if (other != null) {
                HintRules.requireAlike(table, other.name(), other.hints(), job.name(), job.hints());
            }
        }
        return jobs;
    }
}
