package dev.darban.core.search;

import static org.assertj.core.api.Assertions.assertThat;

import dev.darban.core.Rig;
import dev.darban.core.job.JobState;
import dev.darban.core.job.JobSummary;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SearchTest {
    private final Rig rig = new Rig();
    private final Search search = rig.operator.search();

    private List<String> types(String text) {
        return search.find(text, Filter.NONE).stream().map(JobSummary::type).toList();
    }

    @Test
    void anEventIsFoundByEveryIdThatAnybodyHasForIt() {
        String body =
                "{'event_id':'e1','type':'payout.completed','kind':'refund','payout_id':'p1','reference_id':'سفارش/۱'}";
        String correlationId = rig.post("coinland", body).headers().get("X-Correlation-Id");
        String id = rig.drain().get(0).path("id").asText();
        String retry = rig.post("coinland", body + " ").headers().get("X-Correlation-Id");
        rig.post("flux", "{}");
        rig.drain();

        assertThat(Stream.of(id, correlationId, retry, "e1", "p1", "سفارش/۱").map(this::types))
                .containsOnly(List.of("coinland.refund.reported"));
        assertThat(types("nothing")).isEmpty();
        assertThat(search.details(id).orElseThrow().delivery().orElseThrow()).isEqualTo(Rig.bytes(body));
    }

    @Test
    void aListIsNewestFirstAndHasTheDeliveriesThatDied() {
        for (String body : List.of("1", "oops", "3")) {
            rig.post("flux", body);
            rig.advance(Duration.ofHours(1));
        }
        rig.post("meta", "{}");
        rig.drain();
        Function<Filter, Stream<String>> types =
                filter -> search.list(filter, 10).map(JobSummary::type);

        assertThat(types.apply(Filter.NONE))
                .containsExactly("meta.unknown.unknown", "flux.event", "flux.delivery", "flux.event");
        assertThat(types.apply(new Filter(
                        Set.of(JobState.DONE),
                        Optional.of("FLUX"),
                        Optional.empty(),
                        Optional.of(rig.now().minusSeconds(7200)),
                        Optional.empty(),
                        Optional.empty(),
                        List.of())))
                .containsExactly("flux.event");
    }
}
