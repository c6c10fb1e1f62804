package dev.darban.core.order;

import static com.github.tomakehurst.wiremock.client.WireMock.ok;
import static com.github.tomakehurst.wiremock.client.WireMock.status;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.darban.core.Logs;
import dev.darban.core.Rig;
import dev.darban.core.concurrent.Parallel;
import dev.darban.core.http.Outbound;
import dev.darban.core.job.JobState;
import dev.darban.core.text.Ids;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.apache.http.client.methods.HttpGet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettlementTest {
    private final Rig rig = new Rig();
    private final Shop shop = new Shop(rig);

    @ParameterizedTest
    @CsvSource(
            quoteCharacter = '`',
            value = {
                "USDT,'25',paid",
                "usdt,25.000,paid",
                "USDT,2.6e1,paid",
                "USDT,24.999999999999999999,underpaid",
                "USDT,'24.999999999999999999',underpaid",
                "BTC,25,mismatch"
            })
    void theApisRecordAloneDecides(String currency, String amount, String outcome) {
        shop.register("o", "s");
        shop.pays("o", "s", currency, amount);
        shop.hearsOfPayment("o", "s");
        assertThat(shop.outcomes()).containsExactly(outcome);
        assertThat(shop.status("o")).isEqualTo(outcome);
        assertThat(rig.inbox
                        .ofType("coinland.payment.received")
                        .get(0)
                        .at("/context/payment/currency")
                        .asText())
                .isEqualTo(currency);
        assertThat(rig.remote.requests("/api").get(0).getHeader("Authorization"))
                .isEqualTo("Bearer api-key");
    }

    @Test
    void aWebhookCannotPointAPaymentAtAnotherOrder() {
        shop.register("dear", "s1");
        shop.register("cheap", "s2");
        shop.pays("cheap", "s2", "USDT", "25");
        shop.hearsOfPayment("dear", "s2");
        assertThat(List.of(shop.status("dear"), shop.status("cheap"))).containsExactly("pending", "paid");
    }

    @Test
    void paymentsAreNotSummedAndASecondIsPaidAgain() {
        shop.register("o", "s1");
        List<String> amounts = List.of("20", "20", "25", "25");
        for (int n = 0; n < amounts.size(); n++) {
            shop.pays("o", "s" + n, "USDT", amounts.get(n));
            shop.hearsOfPayment("o", "s" + n);
        }
        assertThat(shop.outcomes()).containsExactly("underpaid", "underpaid", "paid", "paid_again");
    }

    @Test
    void anOrderIsNotPaidAgainAfterItsEventsHaveExpired() {
        shop.register("o", "s");
        shop.pays("o", "s", "USDT", "25");
        shop.hearsOfPayment("o", "s");
        rig.advance(Duration.ofDays(400));
        rig.expireItems();
        shop.hearsOfPayment("o", "s");
        shop.register("o", "s");
        shop.reconcile();
        rig.drain();
        assertThat(shop.outcomes()).containsExactly("paid");
    }

    @Test
    void aPaymentThatCameFirstSettlesOnRegistration() {
        shop.pays("o", "s", "USDT", "25");
        shop.hearsOfPayment("o", "s");
        assertThat(shop.call("GET", "o", "").status()).isEqualTo(404);
        assertThat(shop.register("o", "s").body()).contains("\"status\":\"paid\"");
        rig.drain();
        assertThat(shop.outcomes()).containsExactly("paid");
    }

    @Test
    void anOrderExpiresOnlyWithItsLastSessionAndCanStillBePaid() {
        shop.register("o", "s1");
        shop.register("o", "s2");
        shop.hearsOfExpiry("o", "s1");
        assertThat(shop.status("o")).isEqualTo("pending");
        shop.hearsOfExpiry("o", "s2");
        shop.pays("o", "s2", "USDT", "25");
        shop.hearsOfPayment("o", "s2");
        shop.hearsOfExpiry("o", "s3");
        assertThat(shop.outcomes()).containsExactly("expired", "paid");
        assertThat(shop.status("o")).isEqualTo("paid");
    }

    @Test
    void aPaymentForACancelledOrderRaisesAnAlarm() {
        shop.register("o", "s");
        shop.call("DELETE", "o", "");
        shop.pays("o", "s", "USDT", "25");
        assertThat(Logs.of(() -> shop.hearsOfPayment("o", "s"))).anyMatch(line -> line.has("OrdersToReview"));
        assertThat(shop.outcomes()).containsExactly("needs_review");
    }

    @Test
    void anOutcomeThatNobodyWantsRaisesAnAlarm() {
        rig.set("DESTINATIONS_INBOX_TYPES", "meta.*");
        shop.register("o", "s");
        shop.pays("o", "s", "USDT", "25");
        assertThat(Logs.of(() -> shop.hearsOfPayment("o", "s")))
                .filteredOn(line -> line.has("UnwantedOrderEvents"))
                .hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'reference_id':'o','currency':'USDT'}",
                "{'data':{}}",
                "{'reference_id':'o','currency':'USDT','amount':'25','status':'pending'}"
            })
    void aRecordThatNeverSufficesEndsInReview(String record) {
        shop.register("o", "s");
        rig.remote.payment("pay-s", record);
        shop.hearsOfPayment("o", "s");
        rig.settle();
        assertThat(rig.inbox.typesSeen()).containsExactly("coinland.order.needs_review");
        assertThat(rig.queues.deadLetters()).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({"500,0", "429,0", "401,0", "404,0", "302,0", "200,1", "200,100000"})
    void aBadAnswerPaysNothingAndLosesNothing(int status, int pageLength) {
        shop.register("o", "s");
        rig.remote.answer(
                "/api/pay/v1/payments/pay-s",
                status(status).withHeader("Location", "/elsewhere").withBody("<html>".repeat(pageLength)));
        shop.hearsOfPayment("o", "s");
        assertThat(rig.inbox.events()).isEmpty();
        assertThat(rig.remote.requests("/elsewhere")).isEmpty();
        shop.pays("o", "s", "USDT", "25");
        rig.settle();
        assertThat(shop.outcomes()).containsExactly("paid");
    }

    @Test
    void anAnswerThatIsLateIsGivenUp() {
        rig.remote.answer("/slow", ok("x".repeat(1000)).withFixedDelay(3000));
        assertThatThrownBy(() ->
                        new Outbound(rig::now).call(new HttpGet(rig.remote.url("/slow")), Duration.ofMillis(100), 10))
                .hasMessageContaining("no answer within");
    }

    @Test
    void anIdStaysInsideItsPathSegment() {
        rig.post("coinland", "{'event_id':'1','type':'payment.completed','payment_id':'../x?y#z @'}");
        rig.post("coinland", "{'event_id':'2','type':'payment.completed','payment_id':'..'}");
        rig.drain();
        assertThat(rig.remote.requests("/"))
                .extracting(request -> request.getUrl())
                .containsExactly("/api/pay/v1/payments/..%2Fx%3Fy%23z%20%40");
    }

    @Test
    void whatCannotBeConfirmedIsOnlyReportedAndWhatIsUnknownIsIgnored() {
        rig.remote.payment("p", "{'reference_id':'o','currency':'USDT','amount':'25','status':'failed'}");
        Stream.of(
                        "'type':'payout.completed','kind':'payout'",
                        "'type':'payout.completed','kind':'gift'",
                        "'type':'order.paid'",
                        "'type':'payment.completed','payment_id':'p'")
                .forEach(fields -> rig.post("coinland", "{'event_id':'" + Ids.random() + "'," + fields + "}"));
        rig.drain();
        assertThat(rig.inbox.typesSeen()).containsExactly("coinland.payout.reported");
        assertThat(rig.jobs(JobState.IGNORED)).hasSize(3);
    }

    @Test
    void everyWayOfLearningAtOnceMakesOnePaid() {
        shop.register("o", "s");
        shop.pays("o", "s", "USDT", "25");
        List<Runnable> ways = new ArrayList<>(Collections.nCopies(8, () -> shop.hearsOfPayment("o", "s")));
        ways.addAll(List.of(shop::reconcile, () -> shop.poll("o"), () -> shop.register("o", "s")));
        Parallel.each(ways, ways.size(), Runnable::run);
        rig.settle();
        assertThat(shop.outcomes()).containsExactly("paid");
    }
}
