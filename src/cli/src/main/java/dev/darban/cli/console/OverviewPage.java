package dev.darban.cli.console;

import dev.darban.cli.Failure;
import dev.darban.core.Operator;
import dev.darban.core.backlog.DestinationControl;
import dev.darban.core.concurrent.Lazy;
import dev.darban.core.concurrent.Parallel;
import dev.darban.core.job.JobState;
import dev.darban.core.search.Filter;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Answers "is anything wrong?". A part that cannot be read says so, and the others are still shown. */
public final class OverviewPage {
    private static final int MOST_COUNTED = 1000;
    private static final int NEWEST_SHOWN = 5;

    private final Operator operator;
    private final Views views;
    private final Supplier<CompletableFuture<Void>> olderOrdersIndexed;

    OverviewPage(Operator operator, Views views) {
        this.operator = operator;
        this.views = views;
        olderOrdersIndexed =
                Lazy.of(() -> CompletableFuture.runAsync(() -> operator.orders().indexOlderOrders(() -> {})));
    }

    /** @param error why it could not be read, or empty */
    public record Part(List<?> rows, String error) {
        public String count() {
            return rows.size() < MOST_COUNTED ? Integer.toString(rows.size()) : "1,000 or more";
        }

        public List<?> newest() {
            return rows.subList(0, Math.min(NEWEST_SHOWN, rows.size()));
        }
    }

    String render() {
        CompletableFuture<Void> indexing = olderOrdersIndexed.get();
        List<Supplier<Stream<?>>> readers = List.of(
                () -> operator.destinations().overview().stream(),
                () -> operator.search().list(Filter.NONE.inStates(JobState.DEAD), MOST_COUNTED),
                () -> operator.recovery().held().newestFirst(),
                () -> operator.orders().needingAttention().stream().map(OrderPages.Row::new));
        List<Part> parts = Parallel.map(readers, readers.size(), OverviewPage::read);
        boolean isHealthy = parts.stream().allMatch(part -> part.error().isEmpty())
                && parts.stream()
                        .flatMap(part -> part.rows().stream())
                        .allMatch(row -> row instanceof DestinationControl.Overview destination
                                && destination.isConfigured()
                                && !destination.state().isPaused()
                                && !destination.state().health().isFailing());
        return views.render(
                "overview",
                Map.of(
                        "isHealthy", isHealthy,
                        "destinations", parts.get(0),
                        "dead", parts.get(1),
                        "refused", parts.get(2),
                        "orders", parts.get(3),
                        "lacksOlderOrders", !indexing.isDone() || indexing.isCompletedExceptionally()));
    }

    private static Part read(Supplier<Stream<?>> reader) {
        try {
            return new Part(reader.get().limit(MOST_COUNTED).toList(), "");
        } catch (RuntimeException e) {
            return new Part(List.of(), String.valueOf(Failure.from(e).getMessage()));
        }
    }
}
