package dev.darban.core;

import dev.darban.core.backlog.BacklogSweeper;
import dev.darban.core.backlog.Backlogs;
import dev.darban.core.backlog.DrainConsumer;
import dev.darban.core.backlog.Drains;
import dev.darban.core.backlog.WaitingSends;
import dev.darban.core.concurrent.Parallel;
import dev.darban.core.concurrent.Timer;
import dev.darban.core.delivery.ErasedDeliveries;
import dev.darban.core.delivery.Splitting;
import dev.darban.core.destination.Caller;
import dev.darban.core.destination.DestinationStates;
import dev.darban.core.destination.Destinations;
import dev.darban.core.destination.EventHandler;
import dev.darban.core.event.DirectSends;
import dev.darban.core.event.Dispatch;
import dev.darban.core.event.Events;
import dev.darban.core.http.Outbound;
import dev.darban.core.job.JobKind;
import dev.darban.core.job.Jobs;
import dev.darban.core.order.CheckScheduler;
import dev.darban.core.order.OrderCheck;
import dev.darban.core.order.OrderOutbox;
import dev.darban.core.order.Reconciliation;
import dev.darban.core.order.WebhookConfirmation;
import dev.darban.core.provider.coinland.CoinlandApi;
import dev.darban.core.queue.ReceivedMessage;
import dev.darban.core.queue.WorkQueue;
import dev.darban.core.runner.DeadLettering;
import dev.darban.core.runner.JobConsumer;
import dev.darban.core.runner.MemoryBudget;
import dev.darban.core.runner.Planner;
import dev.darban.core.runner.QueueConsumer;
import dev.darban.core.runner.Runner;
import dev.darban.core.runner.Sweeper;
import dev.darban.core.settings.LiveSettings;
import dev.darban.core.subject.Subjects;
import dev.darban.core.table.PieceCollector;
import dev.darban.core.table.Table;
import dev.darban.core.telemetry.Faults;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.random.RandomGenerator;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.sqs.SqsClient;

/** Wires everything that runs from the queues or the schedule. */
public final class Worker {
    private final InstantSource clock;
    private final QueueConsumer consumer;
    private final DirectSends direct;
    private final Executor prefetching = Executors.newSingleThreadExecutor(Parallel.daemons("prefetch"));
    private final Backlogs backlogs;
    private final BacklogSweeper backlogSweeper;
    private final Sweeper sweeper;
    private final PieceCollector pieces;
    private final OrderOutbox outbox;
    private final Reconciliation reconciliation;

    public Worker(
            DynamoDbClient dynamoDb,
            SqsClient sqs,
            LiveSettings<Settings> settings,
            List<EventHandler> handlers,
            Timer clock,
            RandomGenerator random) {
        this.clock = clock;
        Storage storage = Storage.of(dynamoDb, sqs, settings, clock);
        Table table = storage.table();
        Jobs jobs = storage.jobs();
        WorkQueue queue = storage.queue();
        pieces = new PieceCollector(table, clock);
        Outbound outbound = new Outbound(clock);
        Events events = new Events(jobs, queue, clock);
        DeadLettering deadLettering = new DeadLettering(jobs, queue);
        MemoryBudget memory = new MemoryBudget();

        CoinlandApi coinland = new CoinlandApi(outbound, settings.map(Settings::sources));
        outbox = new OrderOutbox(storage.orders(), events, clock);
        OrderCheck orderCheck = new OrderCheck(outbox, coinland, clock);
        reconciliation = new Reconciliation(
                table,
                storage.orders(),
                orderCheck,
                new CheckScheduler(jobs, queue, settings.map(Settings::retry), clock),
                clock);

        Destinations destinations = new Destinations(
                settings.map(Settings::destinations), settings.map(Settings::retry), handlers, outbound, sqs, clock);
        DestinationStates states = new DestinationStates(table, clock);
        Caller caller = new Caller(states, clock);
        direct = new DirectSends(destinations, states, caller);
        backlogs = new Backlogs(table, states, queue, clock);
        backlogSweeper = new BacklogSweeper(table, queue, destinations, states, clock);
        Drains drains = new Drains(
                table,
                destinations,
                states,
                new WaitingSends(jobs, caller, deadLettering, clock, random),
                memory,
                clock);

        Dispatch dispatch = new Dispatch(
                destinations,
                direct,
                backlogs,
                Map.of(
                        Dispatch.CONFIRM,
                        new WebhookConfirmation(outbox, coinland),
                        Dispatch.MERGE,
                        new Subjects(table, storage.blobs(), clock)),
                clock);
        Runner runner = new Runner(jobs, queue, deadLettering, settings.map(Settings::retry), clock, random);
        Map<JobKind, Planner> planners = Map.of(
                JobKind.DELIVERY,
                new Splitting(events, runner, dispatch, new ErasedDeliveries(jobs, storage.blobs(), clock), clock),
                JobKind.EVENT,
                dispatch,
                JobKind.CHECK,
                orderCheck);
        consumer = new QueueConsumer(
                queue,
                new JobConsumer(jobs, runner, planners, memory, clock),
                new DrainConsumer(table, queue, states, drains, clock)::handle,
                clock);
        sweeper = new Sweeper(table, jobs, queue, () -> settings.get().queue().sweepAfter(), clock);
    }

    /** Returns the ids of the messages that must stay in the queue. */
    public List<String> consume(List<ReceivedMessage> batch, Instant deadline) {
        prefetching.execute(() -> Faults.contain("destination", direct::prefetch));
        List<String> kept = consumer.consume(batch, deadline);
        backlogs.announceAll();
        return kept;
    }

    /** One tick of the schedule. The last third of the time is left for calls to Coinland that are under way. */
    public void tick(Instant deadline) {
        Instant now = clock.instant();
        Duration sixth = Duration.between(now, deadline).dividedBy(6);
        Faults.contain("backlog", backlogSweeper::sweep);
        Faults.contain("sweep", () -> sweeper.sweep(now.plus(sixth.multipliedBy(2))));
        Faults.contain("collect", () -> pieces.collect(now.plus(sixth.multipliedBy(2))));
        Faults.contain("outbox", () -> outbox.flush(now.plus(sixth.multipliedBy(3))));
        Faults.contain("orders", outbox::reportAttention);
        Faults.contain("reconcile", () -> reconciliation.proceed(now.plus(sixth.multipliedBy(4))));
    }
}
