package dev.darban.cli.setup;

import dev.darban.cli.Deployment;
import dev.darban.core.Settings;
import dev.darban.core.http.Outbound;
import dev.darban.core.provider.Source;
import dev.darban.core.provider.coinland.CoinlandApi;
import dev.darban.core.provider.coinland.Payment;
import dev.darban.core.provider.coinland.Session;
import dev.darban.core.settings.LambdaFunction;
import java.math.BigDecimal;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;

/** Reads one session and its payment as the worker would, and says which of Darban's assumptions hold. */
record SessionProbe(Findings findings) {
    void run(Deployment deployment, String source, String id) {
        Map<String, String> values =
                new HashMap<>(deployment.secret(LambdaFunction.WORKER).read());
        deployment
                .optionalOutput(Deployment.SANDBOX_URL)
                .ifPresent(sandbox -> values.putIfAbsent(Source.setting(source, "API_URL"), sandbox));
        Settings settings = deployment.settingsWith(values);
        CoinlandApi api = new CoinlandApi(new Outbound(InstantSource.system()), settings::sources);
        String reading = "session";
        try {
            Session session = api.session(source, id);
            findings.expect(
                    session.status().isPresent(),
                    "the session's status is " + session.status().orElse(""),
                    "the session has no status: " + session.json());
            if (!session.isCompleted()) {
                findings.note("the session is not completed; a paid one shows the rest");
                return;
            }
            findings.expect(
                    session.paymentId().isPresent(),
                    "the session names its payment",
                    "the session has no payment_id, so only a webhook can lead to its payment: " + session.json());
            if (session.paymentId().isPresent()) {
                reading = "payment";
                judge(api.payment(source, session.paymentId().get()));
            }
        } catch (CoinlandApi.UnavailableException e) {
            findings.problem("the " + reading + " cannot be read: "
                    + e.failure().result() + " " + e.failure().detail());
        }
    }

    private void judge(Payment payment) {
        findings.expect(
                payment.isCompleted(),
                "the payment counts as completed",
                "the payment's status does not count as completed: " + payment.json());
        findings.expect(
                payment.missingFields().isEmpty(),
                "the payment is %s %s for %s"
                        .formatted(
                                payment.amount().map(BigDecimal::toPlainString).orElse(""),
                                payment.currency().orElse(""),
                                payment.reference().orElse("")),
                "the payment lacks " + String.join(" and ", payment.missingFields()) + ": " + payment.json());
    }
}
