package dev.darban.cli.setup;

import dev.darban.cli.Deployment;
import dev.darban.cli.Pasted;
import dev.darban.cli.Target;
import dev.darban.cli.Terminal;
import dev.darban.core.Operator;
import dev.darban.core.Settings;
import dev.darban.core.backlog.DestinationControl;
import dev.darban.core.destination.DestinationSettings;
import dev.darban.core.job.JobState;
import dev.darban.core.order.ReconciliationProgress;
import dev.darban.core.provider.coinland.Coinland;
import dev.darban.core.search.Filter;
import dev.darban.core.settings.InvalidSettingsException;
import dev.darban.core.settings.LambdaFunction;
import dev.darban.core.settings.SettingKind;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import software.amazon.awssdk.services.sns.SnsClient;

@Command(
        name = "check",
        description = "Probes a deployment and says what is missing. It stores nothing.",
        footerHeading = "%nExamples:%n",
        footer = {"  darban check --stack darban", "  darban check --stack darban --session 3a7f21e8-…"})
public final class CheckCommand implements Callable<Integer> {
    private static final Duration RECONCILED_WITHIN = Duration.ofHours(36);

    @Mixin
    private final Target target = new Target();

    @Mixin
    private final Terminal terminal = new Terminal();

    @Option(
            names = "--session",
            paramLabel = "ID",
            description = "Instead, tests Darban's assumptions about Coinland's API on this session, best a paid one.")
    private @Nullable String session;

    @Option(names = "--source", paramLabel = "S", description = "The session's source (default: coinland).")
    private String sessionSource = Coinland.NAME;

    @Override
    public Integer call() {
        Deployment deployment = target.open();
        Findings findings = new Findings(terminal);
        if (session != null) {
            new SessionProbe(findings).run(deployment, sessionSource, session);
            return findings.exitCode();
        }
        try {
            Settings receiver = deployment.settings(LambdaFunction.RECEIVER);
            Settings worker = deployment.settings(LambdaFunction.WORKER);
            mistakes(findings, new StoredSettings(deployment));
            new ReceiverProbe(findings, deployment.output(Deployment.API_URL)).run(receiver, worker);
            destinations(findings, worker);
            deployment.operator().destinations().overview().forEach(each -> health(findings, each));
        } catch (InvalidSettingsException e) {
            findings.problem("a function cannot start: " + e.getMessage());
        }
        upkeep(findings, deployment);
        deployment.optionalOutput("AlarmTopic").ifPresent(topic -> alarms(findings, topic));
        return findings.exitCode();
    }

    private static void mistakes(Findings findings, StoredSettings stored) {
        Mistake.allIn(stored.values(), stored.settings())
                .forEach(mistake -> findings.problem(
                        mistake.message() + "; mend it, or run: darban secrets unset " + mistake.setting()));
        stored.values().forEach((name, value) -> {
            if (SettingKind.of(name).isSecret()) {
                Pasted.flawInSecret(name, value)
                        .ifPresent(flaw -> findings.note(name + " " + flaw + ", most likely from copying"));
            }
        });
    }

    private static void destinations(Findings findings, Settings worker) {
        for (DestinationSettings destination : worker.destinations()) {
            String name = "destination " + destination.name();
            destination
                    .url()
                    .ifPresent(url -> findings.expect(
                            !destination.secrets().isEmpty(),
                            name + " is signed for " + url.getHost(),
                            name + " has no secret, so its events wait; run: darban secrets"));
            destination.queueUrl().ifPresent(url -> findings.note(name + " is the queue " + url));
        }
    }

    private static void health(Findings findings, DestinationControl.Overview destination) {
        String name = destination.state().name();
        String waiting = destination.waiting() + " waiting";
        if (!destination.isConfigured() && destination.waiting() > 0) {
            findings.problem("destination " + name + " is not in the settings, and has " + waiting + "; set "
                    + DestinationSettings.setting(name, "URL") + " again, or run: darban discard --to " + name);
        } else if (destination.state().isPaused()) {
            findings.note(
                    "destination " + name + " is paused, with " + waiting + "; end that with: darban resume " + name);
        } else {
            findings.expect(
                    !destination.state().health().isFailing(),
                    "destination " + name + " is healthy, with " + waiting,
                    "destination " + name + " is failing ("
                            + destination.state().health().lastError() + "), with " + waiting
                            + "; once it is mended, run: darban resume " + name);
        }
    }

    private static void upkeep(Findings findings, Deployment deployment) {
        Operator operator = deployment.operator();
        long letters = operator.deadLetters().count();
        boolean noneDead = operator.search()
                .list(Filter.NONE.inStates(JobState.DEAD), 1)
                .findAny()
                .isEmpty();
        findings.expect(
                letters == 0 && noneDead,
                "nothing is dead",
                "there is dead work, and " + letters + " in the dead-letter queue; see: darban events --state dead");
        findings.expect(
                ReconciliationProgress.latest(operator.table())
                        .filter(progress ->
                                progress.finishedAt().plus(RECONCILED_WITHIN).isAfter(Instant.now()))
                        .isPresent(),
                "the worker's schedule has run",
                "the worker's schedule has not reconciled lately; on a new stack wait a minute, else read the worker's log");
    }

    private static void alarms(Findings findings, String topic) {
        try (SnsClient sns = SnsClient.create()) {
            boolean heard =
                    sns.listSubscriptionsByTopicPaginator(request -> request.topicArn(topic)).subscriptions().stream()
                            .anyMatch(subscription ->
                                    subscription.subscriptionArn().startsWith("arn:"));
            findings.expect(
                    heard,
                    "the alarm topic has a subscriber",
                    "the alarm topic has no confirmed subscriber; deploy with AlarmEmail, and open the link that AWS mails");
        }
    }
}
