package dev.darban.core.destination;

import com.fasterxml.jackson.databind.JsonNode;
import dev.darban.core.job.Job;
import dev.darban.core.job.JobState;
import dev.darban.core.job.SendState;
import dev.darban.core.text.Expression;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * Where an event stands with one destination, and why.
 *
 * @param send empty if the event was not routed there
 * @param reason by today's settings, since only the outcome of routing is stored
 */
public record RoutingReport(String destination, Optional<SendState> send, String reason) {

    /** For each destination that is in the settings or has the event. */
    public static List<RoutingReport> of(Job job, JsonNode event, Routing routing) {
        Map<String, SendState> sends = SendState.of(job);
        Set<String> names = new TreeSet<>(routing.names());
        names.addAll(sends.keySet());
        return names.stream()
                .map(name -> {
                    Optional<SendState> send = Optional.ofNullable(sends.get(name));
                    Subscription subscription = routing.subscriptions().get(name);
                    return new RoutingReport(
                            name,
                            send,
                            subscription == null
                                    ? "it is no longer in the settings"
                                    : reason(job, event, subscription, send.isPresent()));
                })
                .toList();
    }

    public String label() {
        return send.map(SendState::label).orElse("not routed");
    }

    private static String reason(Job job, JsonNode event, Subscription subscription, boolean isRouted) {
        Optional<String> exclusion = subscription.exclusion(job.header());
        if (exclusion.isEmpty()
                && (!job.progress().isPrepared()
                        || (job.state() == JobState.PENDING
                                && job.progress().tasks().isEmpty()))) {
            return job.state() == JobState.IGNORED
                    ? "no destination gets this event"
                    : "the event is not ready to be sent";
        }
        try {
            if (exclusion.isEmpty() && !subscription.passesFilter(() -> event)) {
                exclusion = Optional.of("its FILTER is false");
            }
        } catch (Expression.FailedException e) {
            return "its FILTER fails: " + e.getMessage();
        }
        if (exclusion.isPresent()) {
            return isRouted ? "it was routed there, although today " + exclusion.get() : exclusion.get();
        }
        String wish = subscription.filter().isPresent() ? "its FILTER is true" : "it wants this type and source";
        return isRouted ? wish : "today " + wish + ", but not when the event was routed; `darban replay --to` sends it";
    }
}
