package dev.darban.core.search;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.darban.core.Rig;
import dev.darban.core.text.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

class TailTest {
    private final Rig rig = new Rig();
    private final List<JsonNode> seen = new ArrayList<>();

    private List<String> poll(Tail tail, Duration after) {
        rig.advance(after);
        tail.poll(arrival -> seen.add(Json.readTrusted(arrival.json())));
        return seen.stream().map(event -> event.path("data").asText()).toList();
    }

    private void alert(String body) {
        rig.post("flux", body);
        rig.drain();
        rig.advance(Duration.ofSeconds(1));
    }

    @Test
    void newEventsComeOnceInOrderAndNothingIsWritten() {
        alert("0");
        Tail tail = new Tail(rig.operator.search(), Filter.NONE);
        alert("1");
        alert("2");
        List<Map<String, AttributeValue>> before = rig.items();
        for (int minute = 0; minute < 8; minute++) {
            assertThat(poll(tail, Duration.ofMinutes(minute))).containsExactly("1", "2");
        }
        assertThat(rig.items()).isEqualTo(before);
        assertThat(rig.queues.size()).isZero();
    }

    @Test
    void sinceCatchesUpThroughTheOtherFilters() {
        Instant start = rig.now();
        Stream.of("1", "22", "3").forEach(this::alert);
        rig.advance(Duration.ofDays(3));
        Filter filter = Filter.NONE
                .between(Optional.of(start), Optional.empty())
                .where(event -> event.path("data").asText().length() == 1);
        assertThat(poll(new Tail(rig.operator.search(), filter), Duration.ZERO)).containsExactly("1", "3");
    }

    @Test
    void anEventThatTheIndexShowsMinutesLateIsNotMissed() {
        Tail tail = new Tail(rig.operator.search(), Filter.NONE);
        alert("1");
        Map<String, AttributeValue> event = rig.items().stream()
                .filter(item -> item.containsKey("lane"))
                .findFirst()
                .orElseThrow();
        rig.storage.table().delete(event.get("pk").s());
        alert("2");
        for (int turn = 0; turn < 4; turn++) {
            assertThat(poll(tail, Duration.ofMinutes(1))).containsExactly("2");
        }
        rig.putItem(event);
        assertThat(poll(tail, Duration.ofSeconds(20))).containsExactly("2", "1");
    }

    @Test
    void aDeliveryThatIsSplitHoursLateIsNotMissed() {
        Tail tail = new Tail(rig.operator.search(), Filter.NONE);
        rig.post("flux", "1");
        for (int hour = 0; hour < 3; hour++) {
            assertThat(poll(tail, Duration.ofHours(1))).isEmpty();
        }
        rig.drain();
        poll(tail, Duration.ofMinutes(1));
        assertThat(poll(tail, Duration.ofMinutes(1))).containsExactly("1");
    }

    @Test
    void aPaymentComesOnlyOnceCoinlandHasConfirmedIt() {
        Tail tail = new Tail(rig.operator.search(), Filter.NONE);
        rig.remote.payment("failed", "{'status':'failed'}");
        Stream.of("failed", "late")
                .forEach(id -> rig.post(
                        "coinland", "{'event_id':'" + id + "','type':'payment.completed','payment_id':'" + id + "'}"));
        rig.drain();
        assertThat(poll(tail, Duration.ofHours(1))).isEmpty();
        assertThat(poll(tail, Duration.ofHours(1))).isEmpty();
        rig.remote.payment("late", "{'reference_id':'o','currency':'USDT','amount':'25'}");
        rig.drain();
        poll(tail, Duration.ofMinutes(1));
        assertThat(seen)
                .extracting(event -> event.at("/context/payment/amount").asText())
                .containsExactly("25");
    }
}
