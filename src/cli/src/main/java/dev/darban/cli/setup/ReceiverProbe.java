package dev.darban.cli.setup;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.darban.cli.Http;
import dev.darban.core.Settings;
import dev.darban.core.provider.Source;
import dev.darban.core.provider.coinland.Coinland;
import java.net.URLEncoder;
import java.net.http.HttpResponse;
import java.util.Map;

/** Asks the receiver itself whether each source is ready, with requests that store nothing. */
record ReceiverProbe(Findings findings, String apiUrl) {
    void run(Settings receiver, Settings worker) {
        int health = get("/health", Map.of()).statusCode();
        findings.expect(
                health == 200,
                "the receiver answers at " + apiUrl,
                "/health answers " + health + "; read the receiver's log");
        if (receiver.sources().all().stream()
                .allMatch(source -> source.secrets().isEmpty())) {
            findings.problem("no source has a secret; set one with: darban secrets set SOURCE");
        }
        for (Source source : receiver.sources().all()) {
            source.provider().handshake().ifPresent(handshake -> handshake(source));
            if (source.secrets().isEmpty()) {
                findings.note("source " + source.name() + " answers 503 until "
                        + Source.setting(source.name(), "SECRET") + " is set");
            } else {
                ready(source, worker);
            }
        }
        receiver.orders().tokens().stream()
                .findFirst()
                .ifPresentOrElse(
                        token -> {
                            int status = get("/orders/", Map.of("Authorization", "Bearer " + token.reveal()))
                                    .statusCode();
                            findings.expect(
                                    status == 400,
                                    "/orders knows its token",
                                    "/orders answers " + status + " to its own token");
                        },
                        () -> findings.problem("DARBAN_ORDERS_TOKEN is not set; run: darban secrets"));
    }

    private void ready(Source source, Settings worker) {
        String name = "source " + source.name();
        int status = Http.call("POST", apiUrl + "/webhooks/" + source.name(), Map.of(), new byte[0])
                .statusCode();
        findings.expect(
                status == source.provider().refusedStatus(),
                name + " has its secret, and refuses an unsigned request",
                name + " answers " + status + " to an unsigned request; read the receiver's log");
        if (source.secrets().size() > 1) {
            findings.note(
                    name + " still accepts its previous secret; end that with: darban secrets drop " + source.name());
        }
        if (source.provider().name().equals(Coinland.NAME)) {
            findings.expect(
                    worker.source(source.name()).flatMap(Source::apiKey).isPresent(),
                    name + " has an API key",
                    name + " cannot confirm payments; run: darban secrets set "
                            + Source.setting(source.name(), "API_KEY"));
        }
    }

    private void handshake(Source source) {
        source.verifyToken()
                .ifPresentOrElse(
                        token -> findings.expect(
                                get(
                                                "/webhooks/" + source.name()
                                                        + "?hub.mode=subscribe&hub.challenge=probe&hub.verify_token="
                                                        + URLEncoder.encode(token.reveal(), UTF_8),
                                                Map.of())
                                        .body()
                                        .equals("probe"),
                                "source " + source.name() + " answers the handshake",
                                "source " + source.name() + " refuses its own verify token; read the receiver's log"),
                        () -> findings.problem(
                                Source.setting(source.name(), "VERIFY_TOKEN") + " is not set; run: darban secrets"));
    }

    private HttpResponse<String> get(String path, Map<String, String> headers) {
        return Http.call("GET", apiUrl + path, headers, new byte[0]);
    }
}
