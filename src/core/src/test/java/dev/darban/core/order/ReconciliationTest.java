package dev.darban.core.order;

import static com.github.tomakehurst.wiremock.client.WireMock.status;
import static org.assertj.core.api.Assertions.assertThat;

import dev.darban.core.Rig;
import java.time.Duration;
import java.util.Map;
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
    void a429PausesTheWholeRound() {
        registerPaidOrders(40);
        rig.remote.answer("/api/pay/v1/sessions/s3", status(429).withHeader("Retry-After", "600"));
        rig.tick();
        shop.pays("o3", "s3", "USDT", "25");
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
