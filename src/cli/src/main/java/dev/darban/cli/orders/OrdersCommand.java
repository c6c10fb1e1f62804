package dev.darban.cli.orders;

import dev.darban.cli.Deployment;
import dev.darban.cli.Failure;
import dev.darban.cli.Moments;
import dev.darban.cli.Names;
import dev.darban.cli.Target;
import dev.darban.cli.Terminal;
import dev.darban.core.Operator;
import dev.darban.core.order.Decision;
import dev.darban.core.order.Order;
import dev.darban.core.order.OrderDesk;
import dev.darban.core.order.OrderStatus;
import dev.darban.core.provider.Source;
import dev.darban.core.provider.coinland.Coinland;
import dev.darban.core.settings.LambdaFunction;
import dev.darban.core.text.Json;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import software.amazon.awssdk.services.sts.StsClient;

@Command(
        name = "orders",
        description = "Lists orders, shows one, or records an operator's decision on one.",
        customSynopsis = {
            "darban orders [OPTIONS] [REFERENCE]",
            "       darban orders accept|cancel|reopen REFERENCE --reason TEXT"
        },
        footerHeading = "%nDecisions:%n",
        footer = {
            "  accept   counts the order as paid and emits its one paid event; on a paid order it only clears the attention",
            "  cancel   ends the order; a later payment needs review",
            "  reopen   lets it be paid again, and has it checked again",
            "%nExamples:",
            "  darban orders --attention",
            "  darban orders order-10492",
            "  darban orders accept order-10492 --reason 'paid in two parts'"
        })
public final class OrdersCommand implements Callable<Integer> {
    private static final int SCREENFUL = 50;
    private static final int MAX_REASON = 1000;

    @Mixin
    private final Target target = new Target();

    @Mixin
    private final Terminal terminal = new Terminal();

    @Parameters(
            arity = "0..2",
            paramLabel = "REFERENCE",
            description = "The merchant's reference, after a decision if there is one.")
    private List<String> words = new ArrayList<>();

    @Option(names = "--status", split = ",", paramLabel = "S", description = "Such as pending, paid or underpaid.")
    private List<String> statuses = new ArrayList<>();

    @Option(names = "--attention", description = "Those where money has come or may have, and nobody has decided.")
    private boolean attention;

    @Option(
            names = "--since",
            paramLabel = "T",
            description = "Opened since an age such as 2h, a UTC day, or a time with its zone.")
    private @Nullable String since;

    @Option(names = "--source", paramLabel = "S", description = "A Coinland source.")
    private @Nullable String source;

    @Option(names = "--json", description = "All of them, one object a line.")
    private boolean json;

    @Option(names = "--reason", paramLabel = "TEXT", description = "Why you decided so. It is kept on the order.")
    private String reason = "";

    @Override
    public Integer call() {
        Deployment deployment = target.open();
        Operator operator = words.size() == 2 || attention ? deployment.operatorForChanges() : deployment.operator();
        OrderRows rows = new OrderRows(deployment
                .settings(LambdaFunction.RECEIVER)
                .orders()
                .publicUrl()
                .configured()
                .orElse(deployment.output(Deployment.API_URL)));
        if (words.size() == 2) {
            decide(deployment, operator);
        } else if (!reason.isEmpty()) {
            throw Failure.usage("--reason goes with a decision, as in: darban orders accept REFERENCE --reason TEXT");
        } else if (words.size() == 1) {
            OrderDesk.Entry entry = find(deployment, operator.orders(), words.get(0));
            terminal.lines(json ? Json.text(rows.json(entry)) : rows.details(entry));
        } else {
            list(deployment, operator.orders(), rows);
        }
        return 0;
    }

    private void list(Deployment deployment, OrderDesk desk, OrderRows rows) {
        List<String> known =
                Stream.of(OrderStatus.values()).map(OrderStatus::label).toList();
        List<String> wanted = statuses.stream()
                .map(typed -> Names.existing("status", typed, known))
                .toList();
        Instant from = since == null ? Instant.EPOCH : Moments.parse("--since", since);
        List<String> sources = source == null ? List.of() : sources(deployment);
        if (attention) {
            desk.indexOlderOrders(terminal.counter("items read"));
        }
        Iterator<OrderDesk.Entry> entries = (attention ? desk.needingAttention().stream() : desk.newestFirst(from))
                .filter(entry -> wanted.isEmpty()
                        || wanted.contains(entry.order().status().label()))
                .filter(entry ->
                        sources.isEmpty() || sources.contains(entry.order().source()))
                .filter(entry -> !entry.order().openedAt().isBefore(from))
                .iterator();
        if (!entries.hasNext()) {
            terminal.note("No order matches.");
        }
        for (int shown = 0;
                entries.hasNext() && terminal.isOpen() && (json || attention || shown < SCREENFUL);
                shown++) {
            terminal.line(json ? Json.text(rows.json(entries.next())) : rows.line(entries.next()));
        }
        if (entries.hasNext()) {
            terminal.note("There are more; narrow the list, or give --json.");
        }
    }

    private void decide(Deployment deployment, Operator operator) {
        List<String> kinds =
                Stream.of(Decision.Kind.values()).map(Decision.Kind::label).toList();
        Decision.Kind kind = Decision.Kind.valueOf(
                Names.existing("decision", words.get(0), kinds).toUpperCase(Locale.ROOT));
        if (reason.isBlank() || reason.length() > MAX_REASON) {
            throw Failure.usage(
                    "say why with --reason TEXT, in at most " + MAX_REASON + " characters; it is kept on the order");
        }
        Order order = find(deployment, operator.orders(), words.get(1)).order();
        try {
            boolean pays = operator.orders()
                    .decide(
                            order.source(),
                            order.reference(),
                            new Decision(kind, operatorName(deployment), reason.strip(), Instant.now()));
            terminal.line(
                    switch (kind) {
                        case ACCEPT ->
                            pays
                                    ? "Accepted. Its coinland.order.paid is on its way."
                                    : "Recorded. It was paid already, so there is no new event.";
                        case CANCEL -> "Cancelled. Darban refunds nothing; do that in Coinland's console.";
                        case REOPEN -> "Reopened. A payment from now on can pay it.";
                    });
        } catch (OrderDesk.RefusedException e) {
            throw Failure.no(String.valueOf(e.getMessage()));
        }
        if (operator.deadLetters().count() > 0) {
            operator.deadLetters().tidy();
        }
    }

    private OrderDesk.Entry find(Deployment deployment, OrderDesk desk, String reference) {
        List<OrderDesk.Entry> found = sources(deployment).stream()
                .flatMap(name -> desk.find(name, reference).stream())
                .toList();
        if (found.size() > 1) {
            throw Failure.usage("several sources have that order; give --source as one of "
                    + found.stream().map(entry -> entry.order().source()).collect(Collectors.joining(", ")));
        }
        return found.stream()
                .findFirst()
                .orElseThrow(() -> Failure.no("there is no order " + reference + "; a reference is case-sensitive"));
    }

    private List<String> sources(Deployment deployment) {
        List<String> all = deployment.settings(LambdaFunction.RECEIVER).sources().all().stream()
                .filter(each -> each.provider().name().equals(Coinland.NAME))
                .map(Source::name)
                .toList();
        return source == null ? all : List.of(Names.existing("Coinland source", source, all));
    }

    /** As AWS knows the caller, so that the record names whose credentials were used. */
    private static String operatorName(Deployment deployment) {
        if (deployment.isDev()) {
            return System.getProperty("user.name");
        }
        try (StsClient sts = StsClient.create()) {
            return sts.getCallerIdentity().arn();
        }
    }
}
