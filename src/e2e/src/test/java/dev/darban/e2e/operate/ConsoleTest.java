package dev.darban.e2e.operate;

import static dev.darban.e2e.harness.Browser.text;
import static dev.darban.e2e.harness.Waits.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.darban.cli.Http;
import dev.darban.cli.console.ConsoleServer;
import dev.darban.e2e.harness.Browser;
import dev.darban.e2e.harness.Stack;
import dev.darban.e2e.harness.Webhook;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.chrome.ChromeDriver;

class ConsoleTest {
    private static final String HOSTILE = "سلام <img src=x onerror=alert(1)></pre><script>alert(2)</script>!";
    private static Stack stack;
    private static String url;

    @BeforeAll
    static void start() {
        stack = Stack.local(plan -> {});
        stack.connect(Duration.ofSeconds(1));
        url = ConsoleServer.serve(stack.deployment, 0);
    }

    @AfterAll
    static void stop() {
        stack.close();
    }

    /** The live part of a page may be replaced at any moment, so it is found and clicked in one step. */
    private static void click(ChromeDriver browser, String selector) {
        browser.executeScript("document.querySelector(arguments[0]).click()", selector);
    }

    @Test
    void anOperatorWatchesAnEventDieReadsWhyAndReplaysIt() {
        ChromeDriver browser = Browser.open();
        try {
            browser.get(url);
            browser.findElement(By.name("state")).sendKeys("dead");
            browser.findElement(By.name("source")).sendKeys("flux\n");
            eventually(() -> assertThat(browser.getCurrentUrl()).contains("state=dead"));
            assertThat(text(browser)).contains("Nothing matches");

            stack.world.status = event -> 500;
            stack.callers().send(Webhook.flux("f", HOSTILE));
            eventually(() -> assertThat(text(browser)).contains("to:app: HTTP 500", "1 failing"));
            click(browser, "td a");
            eventually(() -> assertThat(text(browser)).contains(HOSTILE, "<b>the database is down</b>"));
            assertThat(browser.findElements(By.cssSelector("main img, main script, main b")))
                    .isEmpty();
            assertThat(browser.findElement(By.cssSelector("pre bdi")).getCssValue("direction"))
                    .isEqualTo("rtl");

            stack.world.status = event -> 204;
            click(browser, "#replay");
            eventually(() -> assertThat(text(browser)).contains("HTTP 204"));
            eventually(
                    () -> assertThat(stack.deployment.operator().deadLetters().count())
                            .isZero());

            stack.callers().order("PUT", "<i>سفارش</i>", "{\"currency\":\"USDT\",\"total\":\"25\"}");
            browser.get(url + "orders");
            assertThat(text(browser)).contains("<i>سفارش</i>", "25 USDT");
        } finally {
            browser.quit();
        }
    }

    @Test
    void anotherSiteCanNeitherReadNorDriveIt() throws IOException {
        URI console = URI.create(url);
        assertThat(Http.call("GET", console.resolve("/").toString(), Map.of(), new byte[0])
                        .statusCode())
                .isEqualTo(403);
        assertThat(Http.call("POST", url + "events/evt_0/replay", Map.of("Origin", "https://example.com"), new byte[0])
                        .statusCode())
                .isEqualTo(403);
        assertThat(Http.call("GET", url, Map.of(), new byte[0]).headers().map())
                .doesNotContainKey("access-control-allow-origin");
        try (Socket rebound = new Socket(InetAddress.getLoopbackAddress(), console.getPort())) {
            rebound.getOutputStream()
                    .write(("GET " + console.getPath() + " HTTP/1.0\r\nHost: example.com:80\r\n\r\n").getBytes(UTF_8));
            assertThat(new String(rebound.getInputStream().readAllBytes(), UTF_8))
                    .startsWith("HTTP/1.0 403");
        }
    }
}
