package dev.darban.cli.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.darban.cli.Moments;
import io.quarkus.qute.Engine;
import io.quarkus.qute.HtmlEscaper;
import io.quarkus.qute.ReflectionValueResolver;
import io.quarkus.qute.ValueResolver;
import io.quarkus.qute.Variant;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URLEncoder;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** Fills the console's templates. Every value is escaped, so others' text stays text. */
final class Views {
    private final String root;
    private final String deployment;
    private final Engine engine = Engine.builder()
            .addDefaults()
            .addValueResolver(new ReflectionValueResolver())
            .addValueResolver(ValueResolver.builder()
                    .applyToBaseClass(Instant.class)
                    .applyToName("shown")
                    .resolveSync(context -> Moments.show((Instant) context.getBase()))
                    .build())
            .addValueResolver(ValueResolver.builder()
                    .applyToBaseClass(String.class)
                    .applyToName("inUrl")
                    .resolveSync(context -> URLEncoder.encode((String) context.getBase(), UTF_8))
                    .build())
            .addResultMapper(new HtmlEscaper(List.of(Variant.TEXT_HTML)))
            .build();

    Views(String root, String deployment) {
        this.root = root;
        this.deployment = deployment;
        for (String name : List.of("layout", "events", "event", "orders", "error")) {
            engine.putTemplate(
                    name, engine.parse(resource("/" + name + ".html"), Variant.forContentType(Variant.TEXT_HTML)));
        }
    }

    static String resource(String name) {
        try (InputStream bytes = requireNonNull(Views.class.getResourceAsStream("/console" + name))) {
            return new String(bytes.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    String render(String name, Map<String, Object> data) {
        var page = engine.getTemplate(name).data("root", root).data("deployment", deployment);
        data.forEach(page::data);
        return page.render();
    }
}
