package dev.darban.cli.events;

import dev.darban.cli.Failure;
import dev.darban.core.Operator;
import dev.darban.core.destination.RoutingReport;
import dev.darban.core.search.JobDetails;
import dev.darban.core.settings.InvalidSettingsException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import software.amazon.awssdk.core.exception.SdkException;

/** Where an event stands with each destination. */
public final class Routes {
    private Routes() {}

    /** The reasons need the worker's secret, which a reader of events need not have access to. */
    public static List<RoutingReport> explain(JobDetails details, Operator operator, Consumer<String> notes) {
        if (details.event().isEmpty() || details.job().header().isErased()) {
            return List.of();
        }
        try {
            return RoutingReport.of(
                    details.job(),
                    details.event().get(),
                    operator.destinations().routing());
        } catch (SdkException | InvalidSettingsException e) {
            notes.accept("The settings cannot be read, so routing is not explained: "
                    + Failure.from(e).getMessage());
            return details.destinations().entrySet().stream()
                    .map(send -> new RoutingReport(send.getKey(), Optional.of(send.getValue()), ""))
                    .toList();
        }
    }
}
