package dev.darban.core.backlog;

import dev.darban.core.concurrent.Parallel;
import dev.darban.core.destination.DestinationState;
import dev.darban.core.destination.DestinationStates;
import dev.darban.core.destination.Destinations;
import dev.darban.core.queue.WorkQueue;
import dev.darban.core.table.Table;
import dev.darban.core.telemetry.Faults;
import dev.darban.core.telemetry.Log;
import dev.darban.core.telemetry.Metric;
import dev.darban.core.text.Instants;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** On each tick: has every waiting list looked at, so that no lost message strands one, and reports on them. */
public record BacklogSweeper(
        Table table, WorkQueue queue, Destinations destinations, DestinationStates states, InstantSource clock) {
    private static final Duration NEXT_TICK = Duration.ofMinutes(1);

    public void sweep() {
        Map<String, String> handlers = destinations.handlerTypes();
        Set<String> names = new TreeSet<>(handlers.keySet());
        states.all().forEach(state -> names.add(state.name()));
        Parallel.each(
                List.copyOf(names),
                8,
                name -> Faults.contain("backlog", () -> {
                    states.updateIfChanged(name, state -> state.withHandler(handlers.getOrDefault(name, "")));
                    sweep(states.recent(name));
                }));
    }

    /** Time spent paused does not count as time unfinished. */
    private void sweep(DestinationState state) {
        Instant now = clock.instant();
        WaitingList list = new WaitingList(table, state.name());
        Optional<Instant> since = state.isPaused() ? Optional.empty() : list.waitingSince();
        if (since.isPresent()
                && list.firstDue().filter(now.plus(NEXT_TICK)::isAfter).isPresent()) {
            queue.sendDrain(state.name());
        }
        boolean isFailing = since.isPresent()
                && (state.health().isFailing()
                        || destinations.named(state.name()).isBroken());
        Log.step("backlog.swept")
                .with("destination", state.name())
                .with("state", state.label())
                .measure(Metric.FAILING_DESTINATIONS, isFailing ? 1 : 0)
                .measure(Metric.LONGEST_PAUSE, Instants.age(state.pausedAt().orElse(now), now))
                .measure(
                        Metric.OLDEST_UNFINISHED,
                        Instants.age(Instants.latest(since.orElse(now), state.resumedAt()), now))
                .write();
    }
}
