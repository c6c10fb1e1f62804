package dev.darban.cli.events;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.darban.cli.Failure;
import dev.darban.cli.Moments;
import dev.darban.cli.Target;
import dev.darban.cli.Terminal;
import dev.darban.core.event.Filter;
import dev.darban.core.event.Search;
import dev.darban.core.event.Story;
import dev.darban.core.text.Json;
import dev.darban.core.work.Attempt;
import dev.darban.core.work.Summary;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "show",
        description = "Shows one event: its attempts, its JSON and the raw delivery that it came from.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  darban show evt_4f0c…",
            "  darban show evt_4f0c… --json | jq .event",
            "  darban show dlv_91ab… --raw body.json"
        })
public final class ShowCommand implements Callable<Integer> {
    private static final int MAX_DELIVERY_SHOWN = 8000;

    @Mixin
    private final Target target = new Target();

    @Mixin
    private final Terminal terminal = new Terminal();

    @Parameters(paramLabel = "ID", description = "An id, or anything else for which `darban events` finds one event.")
    private String text = "";

    @Option(names = "--json", description = "All of it as one object.")
    private boolean json;

    @Option(names = "--raw", paramLabel = "FILE", description = "Also saves the delivery's exact bytes in a new file.")
    private @Nullable Path raw;

    @Override
    public Integer call() throws IOException {
        Search search = new Search(target.open().backend());
        Story story =
                search.story(text).or(() -> search.story(onlyMatch(search))).orElseThrow();
        if (raw != null) {
            Files.write(
                    raw,
                    story.delivery()
                            .orElseThrow(() -> Failure.no(
                                    "no delivery is kept for " + story.job().id())),
                    StandardOpenOption.CREATE_NEW);
        }
        if (json) {
            terminal.line(Json.text(json(story)));
        } else {
            print(story);
        }
        return 0;
    }

    private String onlyMatch(Search search) {
        List<Summary> found = search.find(text, Filter.NONE);
        if (found.size() == 1) {
            return found.get(0).id();
        }
        found.forEach(job -> terminal.note(Rows.text(job)));
        throw Failure.no(
                found.isEmpty()
                        ? "nothing is stored under " + text
                                + "; finished work expires, and a refused request is only logged"
                        : found.size() + " events match; give one of their ids");
    }

    private void print(Story story) {
        Rows.json(story.summary()).forEachEntry((name, value) -> {
            if (!value.isNull()) {
                terminal.line("%-15s %s".formatted(name, value.asText()));
            }
        });
        story.nextAttempt().ifPresent(at -> terminal.line("%-15s %s".formatted("next attempt", Moments.show(at))));
        terminal.lines("\nAttempts");
        for (Attempt attempt : story.attempts()) {
            terminal.line("  %s  %-12s %-6s  %s  %s"
                    .formatted(
                            Moments.show(attempt.at()),
                            attempt.task(),
                            attempt.succeeded() ? "ok" : "failed",
                            attempt.result(),
                            attempt.detail().strip())
                    .stripTrailing());
        }
        story.event().ifPresent(event -> terminal.lines("\nEvent\n" + event.toPrettyString()));
        story.deliveryText().ifPresent(body -> {
            terminal.lines("\nDelivery\n" + body.substring(0, Math.min(body.length(), MAX_DELIVERY_SHOWN)));
            if (body.length() > MAX_DELIVERY_SHOWN) {
                terminal.note("The delivery is longer; --raw FILE saves all of it.");
            }
        });
    }

    private static JsonNode json(Story story) {
        ObjectNode whole = Rows.json(story.summary())
                .put("next_attempt", story.nextAttempt().map(Moments::show).orElse(null));
        ArrayNode attempts = whole.putArray("attempts");
        story.attempts()
                .forEach(attempt -> attempts.addObject()
                        .put("at", attempt.at().toString())
                        .put("task", attempt.task())
                        .put("succeeded", attempt.succeeded())
                        .put("result", attempt.result())
                        .put("answer", attempt.detail()));
        return whole.put("delivery", story.deliveryText().orElse(null))
                .set("event", story.event().orElse(null));
    }
}
