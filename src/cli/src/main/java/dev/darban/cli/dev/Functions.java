package dev.darban.cli.dev;

import dev.darban.local.Template;
import dev.darban.local.aws.Provisioned;
import dev.darban.local.lambda.FunctionSpec;
import dev.darban.local.lambda.LocalFunction;
import dev.darban.local.lambda.Triggers;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.sqs.SqsClient;

/** Both functions, running behind a local gateway, queue poller and schedule. */
public final class Functions implements AutoCloseable {
    private final LocalFunction receiver;
    private final LocalFunction worker;
    private final int workQueuePollers;
    private @Nullable Triggers triggers;

    /** The worker's limit is that of the work queue. The other queues have instances of their own, as on AWS. */
    public Functions(FunctionSpec receiver, FunctionSpec worker) {
        this.receiver = new LocalFunction(receiver);
        workQueuePollers = worker.maxInstances();
        this.worker = new LocalFunction(worker.withMaxInstances(workQueuePollers + Triggers.OTHER_POLLERS));
    }

    /** Waits until both have started, then feeds the worker from the queue and the schedule. */
    public synchronized void connect(Template template, SqsClient sqs, Provisioned queues, Duration tick) {
        receiver.awaitReady();
        worker.awaitReady();
        triggers = new Triggers(worker, template, sqs, queues, workQueuePollers, tick);
    }

    public LocalFunction receiver() {
        return receiver;
    }

    public LocalFunction worker() {
        return worker;
    }

    @Override
    public void close() {
        if (triggers != null) {
            triggers.close();
        }
        receiver.close();
        worker.close();
    }
}
