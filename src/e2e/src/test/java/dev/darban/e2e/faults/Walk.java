package dev.darban.e2e.faults;

import dev.darban.core.order.ReconciliationProgress;
import dev.darban.e2e.harness.Call;
import dev.darban.e2e.harness.Webhook;
import java.time.Instant;
import java.util.List;

/** The paths through Darban. */
enum Walk {
    SMALL_DELIVERY(28),
    LARGE_DELIVERY(52),
    BATCH(52),
    ORDER_BY_WEBHOOK(68),
    ORDER_BY_RETURN_PAGE(56),
    ORDER_PAID_BEFORE_REGISTRATION(40),
    SWEEP(24),
    RECONCILIATION(40),
    DEAD_LETTER(32),
    COLD_START(8);

    /** With fewer, the path's calls are no longer being found, and its test proves nothing. */
    final int fewestFaults;

    Walk(int fewestFaults) {
        this.fewestFaults = fewestFaults;
    }

    void once(Trial trial, String marker) {
        switch (this) {
            case SMALL_DELIVERY, DEAD_LETTER -> trial.send(Webhook.flux(marker, "سلام"));
            case LARGE_DELIVERY -> trial.send(Webhook.flux(marker, Webhook.noise(700_000)));
            case BATCH -> trial.send(Webhook.meta(List.of(marker + "a", marker + "b"), "سلام"));
            case ORDER_BY_WEBHOOK -> {
                paidOrder(trial, marker);
                trial.send(Webhook.payment(marker, marker));
            }
            case ORDER_BY_RETURN_PAGE -> trial.callers.poll(paidOrder(trial, marker));
            case ORDER_PAID_BEFORE_REGISTRATION -> {
                trial.stack.world.pay(marker);
                trial.send(Webhook.payment(marker, marker));
                trial.crank.drain();
                paidOrder(trial, marker);
            }
            case SWEEP -> {
                trial.send(Webhook.flux(marker, ""));
                trial.crank.loseMessages();
                trial.crank.tick();
            }
            case RECONCILIATION -> {
                paidOrder(trial, marker);
                ReconciliationProgress.restart(trial.stack.storage.table(), Instant.now());
                trial.crank.tick();
            }
            case COLD_START -> {
                trial.stack.functions.receiver().kill();
                trial.stack.functions.worker().kill();
                trial.send(Webhook.flux(marker, ""));
            }
        }
        trial.crank.drain();
    }

    /** Leaves out the calls that another path makes in the same circumstances. */
    boolean concerns(Call call) {
        String kind = call.kind();
        return this == COLD_START
                ? call.action().equals("GetSecretValue")
                : !call.isStartUp()
                        && switch (this) {
                            case ORDER_PAID_BEFORE_REGISTRATION -> kind.matches(".* (ord_|chk_).*");
                            case SWEEP ->
                                kind.matches("worker (.* (place_sweep|piece|pending)|SendMessage dlv_|GetItem dlv_)")
                                        && !kind.contains("evt_");
                            case RECONCILIATION -> kind.matches("worker .*(place_reconcile|owing|unpaid|ord_|/api/.*)");
                            case DEAD_LETTER -> kind.matches("worker .*(evt_.*|/events)");
                            case ORDER_BY_RETURN_PAGE -> !kind.matches("worker (.*Item evt_.*|/events)");
                            default -> true;
                        };
    }

    private static String paidOrder(Trial trial, String reference) {
        trial.stack.world.pay(reference);
        trial.expected.add(Webhook.paid(reference));
        return trial.callers.register(reference);
    }
}
