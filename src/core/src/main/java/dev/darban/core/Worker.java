package dev.darban.core;

import dev.darban.core.delivery.Splitting;
import dev.darban.core.destination.Destinations;
import dev.darban.core.destination.EventHandler;
import dev.darban.core.event.Dispatch;
import dev.darban.core.event.Events;
import dev.darban.core.event.Subjects;
import dev.darban.core.http.Outbound;
import dev.darban.core.order.Confirmation;
import dev.darban.core.order.Inquiry;
import dev.darban.core.order.Reconciliation;
import dev.darban.core.order.Settlement;
import dev.darban.core.provider.coinland.CoinlandApi;
import dev.darban.core.work.Backend;
import dev.darban.core.work.Kind;
import dev.darban.core.work.QueueConsumer;
import dev.darban.core.work.Received;
import dev.darban.core.work.Runner;
import dev.darban.core.work.Sweeper;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;
import software.amazon.awssdk.services.sqs.SqsClient;

/** Everything that runs from the queue or the schedule. */
public final class Worker {
    private final Backend backend;
    private final QueueConsumer consumer;
    private final Inquiry inquiry;

    public Worker(Backend backend, SqsClient sqs, List<EventHandler> handlers, RandomGenerator random) {
        this.backend = backend;
        Outbound outbound = new Outbound(backend.clock());
        Runner runner = new Runner(backend, random);
        CoinlandApi coinland = new CoinlandApi(outbound, backend.settings());
        Dispatch dispatch = new Dispatch(
                new Destinations(backend, outbound, sqs, handlers),
                Map.of(Dispatch.CONFIRM, new Confirmation(backend, coinland), Dispatch.MERGE, new Subjects(backend)));
        Splitting splitting = new Splitting(new Events(backend, runner, dispatch), backend.clock());
        inquiry = new Inquiry(backend, coinland);
        consumer = new QueueConsumer(
                backend, runner, Map.of(Kind.DELIVERY, splitting, Kind.EVENT, dispatch, Kind.CHECK, inquiry));
    }

    /** Returns the ids of the messages that must stay in the queue. */
    public List<String> consume(List<Received> batch, Instant deadline) {
        return consumer.consume(batch, deadline);
    }

    /** One tick of the schedule. The last third of the time is left for calls to Coinland that are under way. */
    public void tick(Instant deadline) {
        Instant now = backend.now();
        Duration sixth = Duration.between(now, deadline).dividedBy(6);
        new Sweeper(backend).sweep(now.plus(sixth.multipliedBy(2)));
        new Settlement(backend).announceOwed(now.plus(sixth.multipliedBy(3)));
        new Reconciliation(backend, inquiry).proceed(now.plus(sixth.multipliedBy(4)));
    }
}
