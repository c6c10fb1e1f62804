package dev.darban.e2e.operate;

import static dev.darban.e2e.harness.Waits.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.darban.core.settings.Secret;
import dev.darban.core.text.Json;
import dev.darban.e2e.harness.Dev;
import dev.darban.e2e.harness.Shell;
import dev.darban.e2e.harness.Stack;
import dev.darban.e2e.harness.Waits;
import dev.darban.e2e.harness.World;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The operator's commands, against one {@code darban dev}. Each test has sources or references of its own. */
class CommandsTest {
    private static final World WORLD = new World();
    private static Dev dev;

    @BeforeAll
    static void start(@TempDir Path data) {
        dev = new Dev(
                data,
                Map.of(
                        "DARBAN_DESTINATIONS_APP_URL",
                        WORLD.url() + "/events",
                        "DARBAN_RETRY_BASE",
                        "100ms",
                        "DARBAN_RETRY_MAX_ATTEMPTS",
                        "2"));
        Waits.awaitFirstReconciliation(Stack.storageOf(dev.deployment));
    }

    @AfterAll
    static void stop() {
        dev.close();
        WORLD.close();
    }

    private static String openOrder(String reference) {
        String session = dev.sandbox(
                        "/sessions", "{'reference_id':'" + reference + "','currency':'USDT','amount':'25'}")
                .path("id")
                .asText();
        dev.callers.order(
                "PUT", reference, "{\"currency\":\"USDT\",\"total\":\"25\",\"session_id\":\"" + session + "\"}");
        return session;
    }

    private static List<String> arrived(String reference) {
        return WORLD.events().stream()
                .filter(event -> event.at("/data/reference_id").asText().equals(reference))
                .map(event -> event.path("id").asText())
                .toList();
    }

    @Test
    void eventsThatDiedAreFoundExplainedAndReplayedUntilTheQueueIsEmpty() {
        String reference = "سفارش ۷/ب";
        WORLD.status = event -> 500;
        dev.sandbox("/sessions/" + openOrder(reference) + "/pay", "");
        eventually(() -> assertThat(dev.events(reference, "--state", "dead")).hasSize(2));
        assertThat(dev.run("check").exitCode()).isEqualTo(1);

        String id = dev.events(reference, "--type", "coinland.order.*")
                .get(0)
                .path("id")
                .asText();
        assertThat(dev.run("show", id).succeeded())
                .contains("HTTP 500", "<b>the database is down</b>\\u001b[2J", "\"payment.completed\"")
                .doesNotContain("\u001b");
        assertThat(Json.readTrusted(dev.run("show", id, "--json").succeeded()).path("attempts"))
                .hasSize(2);

        WORLD.status = event -> 204;
        assertThat(dev.run("replay", "--state", "dead", "--dry-run").succeeded())
                .contains(id);
        assertThat(dev.deployment.operator().deadLetters().count()).isEqualTo(2);
        assertThat(dev.run("replay", id).succeeded()).contains("Replayed 1", "dead-letter queue: 1");
        assertThat(dev.run("replay", "--state", "dead").succeeded()).contains("dead-letter queue: 0");
        eventually(() -> assertThat(dev.events(reference, "--state", "done")).hasSize(2));
        dev.run("check").succeeded();

        dev.run("replay", id).succeeded();
        eventually(() -> assertThat(dev.events(reference, "--state", "done")).hasSize(2));
        assertThat(arrived(reference)).hasSize(2);
        dev.run("replay", id, "--all-destinations").succeeded();
        eventually(
                () -> assertThat(Collections.frequency(arrived(reference), id)).isEqualTo(2));
    }

    @Test
    void reconcilingFindsAPaymentWhoseWebhookWasWithheld() {
        String session = openOrder("withheld");
        dev.sandbox("/sessions/" + session + "/pay", "{'webhook':false}");
        assertThat(dev.run("check", "--session", session).succeeded()).contains("25 USDT for withheld");
        assertThat(dev.run("check", "--session", "absent").out()).contains("PROBLEM", "HTTP 404");
        assertThat(dev.callers.order("GET", "withheld", "").path("status").asText())
                .isEqualTo("pending");
        dev.run("reconcile").succeeded();
        assertThat(dev.callers.order("GET", "withheld", "").path("status").asText())
                .isEqualTo("paid");
        eventually(() -> assertThat(dev.events("withheld", "--state", "done")).hasSize(1));
    }

    @Test
    void aSourceIsAddedWithoutARestartAndItsSignaturesAreExplained(@TempDir Path directory) throws IOException {
        dev.runWithInput(
                        "\uFEFFhunter2\r\n",
                        "secrets",
                        "set",
                        "SOURCES_DOOR_PROVIDER=hmac",
                        "SOURCES_DOOR_SIGNATURE_HEADER=X-Sig",
                        "door")
                .succeeded();
        dev.run("send", "door").succeeded();
        eventually(() ->
                assertThat(dev.events("--source", "door", "--state", "done")).hasSize(1));

        String signature = dev.deployment
                .source("door")
                .provider()
                .scheme()
                .sign("", Instant.now(), "{}".getBytes(UTF_8), List.of(new Secret("hunter2")))
                .get("X-Sig");
        Path capture = Files.writeString(
                directory.resolve("request.http"),
                "POST /webhooks/door HTTP/1.1\r\nx-sig: " + signature + "\r\n\r\n{}\n");
        Shell explained = dev.run("explain", "door", capture.toString());
        assertThat(explained.out()).contains("trailing newline was added");
        assertThat(explained.exitCode()).isEqualTo(1);
        dev.runWithInput("{}", "explain", "door", "-", "-H", "X-Sig: " + signature)
                .succeeded();
        assertThat(dev.run("secrets").succeeded())
                .contains("DARBAN_SOURCES_DOOR_SECRET=(set)", "DARBAN_DESTINATIONS_APP_SECRET=whsec_")
                .doesNotContain("hunter2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        events --state asleep                  | 2 | pending, done, ignored or dead
        events --since 01/02/2027              | 2 | --since takes
        events nothing                         | 1 | Nothing matches
        show evt_0                             | 1 | nothing is stored under evt_0
        replay                                 | 2 | say what to replay
        send nobody                            | 2 | DARBAN_SOURCES_NOBODY_PROVIDER
        send flux absent.json                  | 2 | no file absent.json
        secrets set RETENTION=1d               | 2 | at least 8d
        secrets set RETRY_BSAE=9s              | 2 | no setting DARBAN_RETRY_BSAE
        secrets set flux=in-my-history         | 2 | standard input
        secrets rotate flux                    | 2 | does not generate
        """)
    void aMistakeGetsItsExitCodeAndItsCure(String command, int exitCode, String message) {
        Shell shell = dev.run(command.split(" "));
        assertThat(shell.err()).contains(message);
        assertThat(shell.exitCode()).isEqualTo(exitCode);
    }
}
