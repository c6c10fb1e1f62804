package dev.darban.cli.events;

import dev.darban.cli.Deployment;
import dev.darban.cli.Failure;
import dev.darban.cli.Moments;
import dev.darban.cli.Target;
import dev.darban.cli.Terminal;
import dev.darban.core.Operator;
import dev.darban.core.concurrent.Timer;
import dev.darban.core.destination.SendPolicy;
import dev.darban.core.destination.SignedRequest;
import dev.darban.core.http.NoAnswer;
import dev.darban.core.http.Outbound;
import dev.darban.core.job.JobHeader;
import dev.darban.core.search.Tail;
import dev.darban.core.settings.Secret;
import dev.darban.core.settings.Urls;
import dev.darban.core.signature.KeyFormat;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.function.Supplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import software.amazon.awssdk.core.exception.SdkException;

@Command(
        name = "listen",
        description = "Posts a stack's new events to a URL on your machine, signed. It changes nothing in the stack.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  darban listen http://localhost:3000/events --stack darban",
            "  darban listen localhost:3000 --stack darban --source stripe --since 1h"
        })
public final class ListenCommand implements Callable<Integer> {
    private static final Duration POLL_EVERY = Duration.ofSeconds(1);
    private static final int MAX_ANSWER_SHOWN = 200;

    @Mixin
    private final Target target = new Target();

    @Mixin
    private final Terminal terminal = new Terminal();

    @Mixin
    private final FilterOptions options = new FilterOptions();

    @Parameters(paramLabel = "URL", description = "Your application.")
    private String typedUrl = "";

    @Option(
            names = "--secret",
            paramLabel = "WHSEC",
            description = "Signs with this secret from an earlier run (default: a new one).")
    private String typedSecret = "";

    private final Outbound outbound = new Outbound(Timer.SYSTEM);

    @Override
    public Integer call() throws InterruptedException {
        URI url = checked("URL", () -> Urls.parse(typedUrl.contains("://") ? typedUrl : "http://" + typedUrl, true));
        Secret secret = typedSecret.isEmpty() ? KeyFormat.generate() : new Secret(typedSecret);
        checked("--secret", () -> KeyFormat.WHSEC.bytes(secret));
        Deployment deployment = target.open();
        Operator operator = deployment.operator();
        Tail tail = new Tail(operator.search(), options.filter(deployment, operator, terminal));
        terminal.line("Posting events to " + url + ", signed with " + secret.reveal());
        terminal.note("Ctrl-C stops it.");
        Consumer<Tail.Arrival> post = arrival -> post(arrival, url, secret);
        tail.poll(post);
        while (terminal.isOpen()) {
            Thread.sleep(POLL_EVERY.toMillis());
            try {
                tail.poll(post);
            } catch (SdkException e) {
                terminal.note("The stack cannot be read, and will be caught up with: "
                        + Failure.from(e).getMessage());
            }
        }
        return 0;
    }

    /** An application that is restarting is waited for. Any other outcome is only shown. */
    private void post(Tail.Arrival arrival, URI url, Secret secret) {
        JobHeader event = arrival.header();
        String line = "%s  %s  %-28s  ".formatted(Moments.show(event.createdAt()), event.id(), event.type());
        for (boolean isFirst = true; ; isFirst = false) {
            try {
                Outbound.Answer answer = outbound.call(
                        SignedRequest.of(url, event, arrival.json(), List.of(secret), Instant.now()),
                        SendPolicy.MAX_TIMEOUT,
                        MAX_ANSWER_SHOWN);
                terminal.line((line + "HTTP " + answer.status() + "  " + answer.text()).strip());
                return;
            } catch (ConnectException e) {
                if (isFirst) {
                    terminal.note("Nothing listens at " + url.getAuthority() + "; waiting for it.");
                }
                Timer.SYSTEM.sleepUntil(Instant.now().plus(POLL_EVERY));
            } catch (IOException e) {
                terminal.line(line + NoAnswer.describe(e, url));
                return;
            }
        }
    }

    private static <T> T checked(String name, Supplier<T> parser) {
        try {
            return parser.get();
        } catch (IllegalArgumentException e) {
            throw Failure.usage(name + " " + e.getMessage());
        }
    }
}
