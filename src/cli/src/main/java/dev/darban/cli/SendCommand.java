package dev.darban.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.darban.core.http.Response;
import dev.darban.core.provider.Source;
import dev.darban.core.provider.coinland.Coinland;
import dev.darban.core.text.Json;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.time.Instant;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "send",
        description = "Signs and posts a sample, or a file, as a source's provider would.",
        footerHeading = "%nExamples:%n",
        footer = {"  darban send coinland", "  darban send flux alert.json --id alert-7"})
final class SendCommand implements Callable<Integer> {
    @Mixin
    private final Target target = new Target();

    @Mixin
    private final Terminal terminal = new Terminal();

    @Parameters(index = "0", paramLabel = "SOURCE", description = "Such as meta, flux or coinland.")
    private String sourceName = "";

    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "FILE",
            description = "Sent byte for byte, unless the signature or its time goes inside it; - is standard input.")
    private @Nullable String file;

    @Option(names = "--id", description = "The provider's id for the delivery. Use one twice to send a duplicate.")
    private String id = UUID.randomUUID().toString();

    @Override
    public Integer call() throws IOException {
        if (!id.matches("[\\w.=-]+")) {
            throw Failure.usage("--id takes letters, digits and . _ = -");
        }
        Deployment deployment = target.open();
        Source source = deployment.source(sourceName);
        HttpResponse<String> answer = new Sender(deployment.output(Deployment.API_URL), source)
                .send(id, file == null ? sample(deployment, source) : Input.bytes(file));
        terminal.line(("HTTP " + answer.statusCode() + "  correlation id "
                        + answer.headers().firstValue(Response.CORRELATION_ID).orElse("none") + "  " + answer.body())
                .strip());
        return answer.statusCode() / 100 == 2 ? 0 : Failure.NO;
    }

    private byte[] sample(Deployment deployment, Source source) {
        byte[] sample = source.provider().sample(id, Instant.now());
        if (source.provider().name().equals(Coinland.NAME)) {
            String sandbox = deployment
                    .optionalOutput(Deployment.SANDBOX_URL)
                    .orElseThrow(() -> Failure.usage(
                            "Coinland's API cannot confirm a sample payment; give a FILE that names a real one"));
            payInSandbox(sandbox, Json.readTrusted(sample));
        }
        return sample;
    }

    /** The worker will ask the API about the sample, so the sandbox must have its payment. */
    private static void payInSandbox(String sandbox, JsonNode sample) {
        String session = sample.path("session_id").asText();
        JsonNode opening = Json.object()
                .put("id", session)
                .put("reference_id", sample.path("reference_id").asText())
                .put("currency", "USDT")
                .put("amount", "25.00");
        JsonNode paying = Json.object()
                .put("payment_id", sample.path("payment_id").asText())
                .put("webhook", false);
        Http.call("POST", sandbox + "/sessions", Map.of(), Json.bytes(opening));
        Http.call("POST", sandbox + "/sessions/" + session + "/pay", Map.of(), Json.bytes(paying));
    }
}
