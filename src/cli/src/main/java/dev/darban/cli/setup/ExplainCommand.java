package dev.darban.cli.setup;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.darban.cli.Deployment;
import dev.darban.cli.Failure;
import dev.darban.cli.Input;
import dev.darban.cli.Moments;
import dev.darban.cli.Sender;
import dev.darban.cli.Target;
import dev.darban.cli.Terminal;
import dev.darban.core.Settings;
import dev.darban.core.held.HeldRequests;
import dev.darban.core.http.Fetcher;
import dev.darban.core.http.Headers;
import dev.darban.core.http.Request;
import dev.darban.core.provider.Handshakes;
import dev.darban.core.provider.Source;
import dev.darban.core.settings.LambdaFunction;
import dev.darban.core.settings.Secret;
import dev.darban.core.signature.Authentication;
import dev.darban.core.signature.Certificates;
import dev.darban.core.signature.Diagnosis;
import dev.darban.core.signature.Keyring;
import dev.darban.core.signature.Message;
import java.io.IOException;
import java.net.URI;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "explain",
        description = "Says why a held or captured request's signature fails. Nothing is sent to the receiver.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  darban explain req_5d1c…",
            "  darban explain flux request.http",
            "  darban explain meta body.json -H 'X-Hub-Signature-256: sha256=…'",
            "  darban explain coinland request.http --at 2027-01-31T14:00:05Z"
        })
public final class ExplainCommand implements Callable<Integer> {
    private static final Pattern BLANK_LINE = Pattern.compile("\r?\n\r?\n");
    private static final Pattern REQUEST_LINE = Pattern.compile("[A-Z]+ [^\\s?]*\\?(\\S*)");
    private static final Pattern HEADER = Pattern.compile("([\\w.-]+):(.*)");

    @Mixin
    private final Target target = new Target();

    @Mixin
    private final Terminal terminal = new Terminal();

    @Parameters(
            index = "0",
            paramLabel = "ID|SOURCE",
            description = "An id from `darban refused`, or the source that FILE was for.")
    private String sourceName = "";

    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "FILE",
            description = "The headers, an empty line and the body; with -H, the body alone. - is standard input.")
    private String file = "";

    @Option(
            names = {"-H", "--header"},
            paramLabel = "'NAME: VALUE'",
            description = "One of the request's headers.")
    private List<String> headerLines = new ArrayList<>();

    @Option(
            names = "--url",
            description = "What the provider called, with its query (default: the source's, with the request line's).")
    private String url = "";

    @Option(names = "--at", paramLabel = "T", description = "When the request arrived (default: now).")
    private String at = "0s";

    @Override
    public Integer call() throws IOException {
        if (file.isEmpty()) {
            HeldRequests.Held held = held();
            return explain(
                    held.summary().source(), held.request(), held.summary().arrivedAt());
        }
        Instant arrival = Moments.parse("--at", at);
        byte[] body = Input.bytes(file);
        if (headerLines.isEmpty()) {
            Matcher gap = BLANK_LINE.matcher(new String(body, ISO_8859_1));
            if (!gap.find()) {
                throw Failure.usage(
                        file + " has no empty line after its headers; if it is the body alone, give them with -H");
            }
            headerLines = Input.text(Arrays.copyOf(body, gap.start())).lines().toList();
            body = Arrays.copyOfRange(body, gap.end(), body.length);
        }
        Matcher requestLine = REQUEST_LINE.matcher(headerLines.isEmpty() ? "" : headerLines.get(0));
        String query = requestLine.lookingAt() ? requestLine.group(1) : "";
        return explain(sourceName, new Request("/webhooks/" + sourceName, query, headers(), body), arrival);
    }

    private HeldRequests.Held held() {
        if (!HeldRequests.isId(sourceName)) {
            throw Failure.usage("give an id that `darban refused` lists, or a SOURCE and a FILE");
        }
        return target.open()
                .operator()
                .recovery()
                .held()
                .find(sourceName)
                .orElseThrow(
                        () -> Failure.no(
                                "no request is held under " + sourceName
                                        + "; one is kept for seven days or until it is recovered, and only if it lacked nothing but its secret"));
    }

    private int explain(String name, Request request, Instant arrival) {
        Deployment deployment = target.open();
        Settings settings = deployment.settings(LambdaFunction.RECEIVER);
        Source source = Deployment.source(settings, name);
        Authentication authentication = source.provider().authentication();
        Message message = new Message(
                url.isEmpty() ? source.publicUrl().of(withHost(request, deployment)) : url,
                request.headers(),
                request.body());
        Handshakes handshakes = source.provider().handshakes();
        Optional<String> probe = handshakes.probe(message, authentication);
        if (probe.isPresent()) {
            terminal.line(
                    handshakes.probeIsShown()
                            ? "A handshake with the token " + probe.get() + " in it. Anybody can send one, so paste it"
                                    + " at the provider first. If it is taken there, run: darban secrets set " + name
                            : "An unsigned probe, which is answered with an empty 200 and is not stored.");
            return 0;
        }
        Diagnosis diagnosis = Diagnosis.of(
                authentication,
                message,
                new Keyring(
                        Sender.secretsOf(source),
                        source.ownPair(),
                        new Certificates(Fetcher.overHttp(InstantSource.system()))),
                strangers(settings, source),
                arrival);
        terminal.line(diagnosis.text());
        return diagnosis.accepted() ? 0 : Failure.NO;
    }

    /** A capture that names no host is taken to have come to the stack's own. */
    private static Request withHost(Request request, Deployment deployment) {
        String host = request.headers()
                .get("Host")
                .orElse(URI.create(deployment.output(Deployment.API_URL)).getAuthority());
        return new Request(request.path(), request.query(), request.headers().with("Host", host), request.body());
    }

    /** Passes over the request line, and joins a repeated header as API Gateway does. */
    private Headers headers() {
        return new Headers(headerLines.stream()
                .map(line -> HEADER.matcher(line.strip()))
                .filter(Matcher::matches)
                .collect(Collectors.toMap(
                        header -> header.group(1),
                        header -> header.group(2).strip(),
                        (first, next) -> first + "," + next)));
    }

    private static Map<String, Secret> strangers(Settings settings, Source own) {
        Map<String, Secret> strangers = new HashMap<>();
        settings.sources()
                .all()
                .forEach(source -> source.secrets()
                        .forEach(secret -> strangers.put("the secret of the source " + source.name(), secret)));
        own.verifyToken().ifPresent(token -> strangers.put("the verify token, and not the app secret", token));
        return strangers;
    }
}
