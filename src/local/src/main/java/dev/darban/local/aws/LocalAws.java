package dev.darban.local.aws;

import dev.darban.local.Loopback;
import dev.darban.local.Template;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.elasticmq.rest.sqs.SQSRestServer;
import org.elasticmq.rest.sqs.SQSRestServerBuilder;

/** dynalite, ElasticMQ and a stand-in for Secrets Manager. Only the table is kept on disk. */
public final class LocalAws implements AutoCloseable {
    private final Dynalite dynalite;
    private final SQSRestServer elasticMq;
    private final LocalSecrets secrets;
    private final Endpoints endpoints;

    public LocalAws(Path dynaliteInstallation, Optional<Path> tableDirectory) {
        CompletableFuture<SQSRestServer> queues =
                CompletableFuture.supplyAsync(() -> SQSRestServerBuilder.withInterface(Loopback.HOST)
                        .withDynamicPort()
                        .start());
        dynalite = new Dynalite(dynaliteInstallation, tableDirectory);
        secrets = new LocalSecrets();
        elasticMq = queues.join();
        int queuePort = elasticMq.waitUntilStarted().localAddress().getPort();
        endpoints = new Endpoints(dynalite.url(), Loopback.url(queuePort), secrets.url());
    }

    /** With the checkout's table and queues under the name {@code darban}, all in memory. */
    public static LocalAws provisionedFrom(Path checkout) {
        LocalAws aws = new LocalAws(checkout.resolve("src/local/dynalite"), Optional.empty());
        Provisioned.create(
                Template.read(checkout.resolve("template.yaml")),
                aws.endpoints.dynamoDbClient(),
                aws.endpoints.sqsClient(),
                "darban");
        return aws;
    }

    public Endpoints endpoints() {
        return endpoints;
    }

    public LocalSecrets secrets() {
        return secrets;
    }

    @Override
    public void close() {
        dynalite.close();
        secrets.close();
        elasticMq.stopAndGetFuture().apply();
    }
}
