package dev.darban.core.order;

import static com.github.tomakehurst.wiremock.client.WireMock.status;
import static org.assertj.core.api.Assertions.assertThat;

import dev.darban.core.Rig;
import dev.darban.core.concurrent.Parallel;
import java.time.Duration;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ReconciliationTest {
    private final Rig rig = new Rig();
    private final Shop shop = new Shop(rig);

    private void registerPaidOrders(int count) {
        for (int n = 0; n < count; n++) {
            shop.register("o" + n, "s" + n);
            shop.pays("o" + n, "s" + n, "USDT", "25");
            rig.advance(Duration.ofMillis(1));
        }
    }

    @Test
    void eachDayFindsPaymentsForTheUnpaidOrdersOfThirtyDays() {
        shop.register("old", "s-old");
        rig.advance(Duration.ofDays(31));
        rig.tick();
        shop.register("expired", "s1");
        shop.hearsOfExpiry("expired", "s1");
        shop.register("underpaid", "s2");
        shop.pays("underpaid", "s2", "USDT", "1");
        shop.hearsOfPayment("underpaid", "s2");
        shop.register("underpaid", "s3");
        Map.of("old", "s-old", "expired", "s1", "underpaid", "s3")
                .forEach((order, session) -> shop.pays(order, session, "USDT", "25"));

        rig.advance(Duration.ofHours(23));
        rig.tick();
        assertThat(shop.status("expired")).isEqualTo("expired");
        rig.advance(Duration.ofHours(1));
        rig.tick();
        assertThat(Stream.of("old", "expired", "underpaid").map(shop::status))
                .containsExactly("pending", "paid", "paid");
    }

    @Test
    void aRoundContinuesPastTheFunctionsTimeLimit() {
        registerPaidOrders(40);
        rig.tick(Duration.ZERO);
        assertThat(rig.drain()).hasSize(16);
        rig.tick(Duration.ZERO);
        rig.tick(Duration.ZERO);
        assertThat(rig.drain()).hasSize(40);
        assertThat(ReconciliationProgress.latest(rig.storage.table())
                        .orElseThrow()
                        .running())
                .isFalse();
    }

    @Test
    void aSilentPaymentIsFoundBehindAThousandOrdersThatAnswer404AndOneThatAnswers429() {
        registerPaidOrders(1);
        Parallel.each(IntStream.range(0, 1000).boxed().toList(), 8, n -> shop.register("gone" + n, "gone" + n));
        rig.advance(Duration.ofMillis(1));
        shop.register("throttled", "throttled");
        rig.remote.answer("/api/pay/v1/sessions/throttled", status(429).withHeader("Retry-After", "600"));
        rig.tick();
        assertThat(shop.status("o0")).isEqualTo("paid");
        assertThat(ReconciliationProgress.latest(rig.storage.table())
                        .orElseThrow()
                        .handedOver())
                .isEqualTo(1001);
    }

    @Test
    void theNewestComeFirst() {
        registerPaidOrders(20);
        rig.tick(Duration.ZERO);
        assertThat(Stream.of("o19", "o0").map(shop::status)).containsExactly("paid", "pending");
    }

    @Test
    void anApiThatThrottlesEverythingPausesTheWholePass() {
        registerPaidOrders(40);
        IntStream.range(0, 40)
                .forEach(n -> rig.remote.answer(
                        "/api/pay/v1/sessions/s" + n, status(429).withHeader("Retry-After", "600")));
        rig.tick();
        assertThat(rig.remote.requests("/api")).hasSize(17);
        assertThat(rig.queues.size()).isZero();
        IntStream.range(0, 40).forEach(n -> shop.pays("o" + n, "s" + n, "USDT", "25"));
        int asked = rig.remote.requests("/api").size();
        rig.advance(Duration.ofMinutes(9));
        rig.tick();
        assertThat(rig.remote.requests("/api")).hasSize(asked);
        rig.advance(Duration.ofMinutes(1));
        rig.tick();
        assertThat(rig.settle()).hasSize(40);
    }

    @Test
    void anOrderThatCannotBeCheckedIsRetriedByItselfAndHoldsNobodyUp() {
        registerPaidOrders(3);
        rig.remote.answer("/api/pay/v1/sessions/s0", status(500));
        rig.tick();
        assertThat(rig.drain()).hasSize(2);
        shop.pays("o0", "s0", "USDT", "25");
        assertThat(rig.settle()).hasSize(3);
    }
}
