package dev.darban.core.order;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.darban.core.Rig;
import dev.darban.core.http.Response;
import dev.darban.core.job.JobState;
import dev.darban.core.text.Json;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OrderRoutesTest {
    private final Rig rig = new Rig();
    private final Shop shop = new Shop(rig);

    @Test
    void theStatusUrlIsAtThePublicUrlOrElseAtTheHostThatWasCalled() {
        shop.register("o", "s");
        assertThat(shop.order("o").path("status_url").asText()).startsWith("http://shop/order-status/");

        rig.set("PUBLIC_URL", "https://pay.example.com/hooks/");
        rig.advance(Duration.ofMinutes(2));
        assertThat(shop.order("o").path("status_url").asText())
                .startsWith("https://pay.example.com/hooks/order-status/");
    }

    @Test
    void thePriceIsFixedAtRegistration() {
        assertThat(shop.call("PUT", "o", "{'currency':'USDT','total':'25.00'}").status())
                .isEqualTo(201);
        assertThat(shop.call("PUT", "o", "{'currency':'usdt','total':25}").status())
                .isEqualTo(200);
        assertThat(shop.call("PUT", "o", "{'session_id':'s1'}").status()).isEqualTo(200);
        assertThat(shop.call("PUT", "o", "{'currency':'USDT','total':'24.99','session_id':'s2'}")
                        .status())
                .isEqualTo(409);
        assertThat(shop.order("o").path("session_ids")).isEqualTo(Rig.json("['s1']"));
        assertThat(shop.order("o").path("total").asText()).isEqualTo("25.00");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        {'currency':'USDT'}                                | total
        {'total':'1'}                                      | currency
        {'currency':'USDT.','total':'1'}                   | currency
        {'currency':'USDT','total':'1,000'}                | total
        {'currency':'USDT','total':'۲۵'}                   | total
        {'currency':'USDT','total':0}                      | total
        {'currency':'USDT','total':-1}                     | total
        {'currency':'USDT','total':1e999999999}            | total
        {'currency':'USDT','total':1,'session_id':'..'}    | session_id
        {'currency':'USDT','total':1,'sessionId':'s'}      | sessionId
        {'currency':'USDT','total':1,'source':'flux'}      | source
        {'session_id':'s'}                                 | currency and total
        []                                                 | the body
        """)
    void badInputNamesItsField(String body, String field) {
        Response answer = shop.call("PUT", "o", body);
        assertThat(answer.status()).isEqualTo(400);
        assertThat(Json.readTrusted(answer.body()).path("error").asText()).startsWith(field);
        assertThat(rig.items()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"سفارش ۱۴۰۵/۷", "a+b c", "a/../b", "#7"})
    void aReferenceIsTheMerchantsOwnTextHoweverItsPathArrives(String reference) {
        String encoded = URLEncoder.encode(reference, UTF_8).replace("+", "%20");
        shop.register(encoded, "s");
        shop.pays(reference, "s", "USDT", "25");
        shop.hearsOfPayment(reference, "s");
        assertThat(Stream.of(encoded, reference, "?reference_id=" + encoded).map(shop::status))
                .containsOnly("paid");
    }

    @ParameterizedTest
    @ValueSource(strings = {"t3/", "/t3", "t3 ", "A%41", "a%2Eb", "100%25", "a?b", "a?b=c"})
    void aPathThatMayHaveChangedIsRefusedWhetherOrNotTheGatewayDecodesAndTheQueryFormWorks(String reference) {
        String encoded = URLEncoder.encode(reference, UTF_8).replace("+", "%20");
        assertThat(Stream.of(encoded, reference).map(path -> shop.register(path, "s")))
                .allMatch(answer -> answer.status() == 400 && answer.body().contains("/orders/?reference_id="));
        assertThat(rig.items()).isEmpty();
        assertThat(Json.readTrusted(
                                shop.register("?reference_id=" + encoded, "s").body())
                        .path("reference_id")
                        .asText())
                .isEqualTo(reference);
    }

    @Test
    void withoutTheTokenNobodyGetsIn() {
        assertThat(rig.receiver
                        .orders()
                        .get(Rig.request("/orders/o", Map.of("Authorization", "Bearer guess"), new byte[0]))
                        .status())
                .isEqualTo(401);
        rig.set("ORDERS_TOKEN", "");
        rig.advance(Duration.ofMinutes(2));
        assertThat(shop.register("o", "s").status()).isEqualTo(401);
        assertThat(rig.receiver
                        .orders()
                        .get(Rig.request("/orders/o", Map.of("Authorization", "Bearer "), new byte[0]))
                        .status())
                .isEqualTo(401);
    }

    @Test
    void aPaidOrderCannotBeCancelledAndMayBeRegisteredAgain() {
        shop.register("o", "s");
        shop.pays("o", "s", "USDT", "25");
        shop.hearsOfPayment("o", "s");
        assertThat(shop.call("DELETE", "o", "").status()).isEqualTo(409);
        assertThat(shop.register("o", "s").status()).isEqualTo(200);
        assertThat(shop.call("DELETE", "other", "").status()).isEqualTo(404);
        assertThat(shop.status("o")).isEqualTo("paid");
    }

    @Test
    void aTestPaymentNeverPaysALiveOrder() {
        rig.set("SOURCES_LIVE_PROVIDER", "coinland");
        assertThat(shop.register("o", "s").body()).contains("source is required");
        shop.register("o?source=live", "s");
        shop.pays("o", "s", "USDT", "25");
        shop.hearsOfPayment("o", "s");
        assertThat(shop.status("o")).isEqualTo("pending");
    }

    @Test
    void theStatusUrlGivesTheStatusAndNothingElse() {
        shop.register("o", "s");
        Response answer = shop.poll("o");
        assertThat(answer.body()).isEqualTo("{\"status\":\"pending\"}");
        assertThat(answer.headers()).containsEntry("Access-Control-Allow-Origin", "*");
        assertThat(rig.poll("/order-status/" + OrderBook.hash("coinland", "o") + "0".repeat(32))
                        .status())
                .isEqualTo(404);
    }

    @Test
    void pollingFindsAPaymentWithNoWebhookAndAsksOnceInTwoSeconds() {
        shop.register("o", "s");
        shop.opens("o", "s");
        for (int poll = 0; poll < 40; poll++) {
            shop.poll("o");
            shop.poll("o");
            rig.drain();
            rig.advance(Duration.ofMillis(250));
        }
        assertThat(rig.remote.requests("/api")).hasSize(5);

        shop.pays("o", "s", "USDT", "25");
        shop.poll("o");
        rig.drain();
        assertThat(shop.poll("o").body()).contains("paid");
        assertThat(shop.outcomes()).containsExactly("paid");
    }

    @Test
    void aDeadCheckDoesNotStopTheReturnPageOfTheNextSession() {
        shop.register("o", "unknown");
        shop.poll("o");
        rig.settle();
        assertThat(rig.jobs(JobState.DEAD)).hasSize(1);
        rig.advance(Duration.ofMinutes(1));
        shop.register("o", "s");
        shop.pays("o", "s", "USDT", "25");
        shop.poll("o");
        rig.drain();
        assertThat(shop.status("o")).isEqualTo("paid");
    }
}
