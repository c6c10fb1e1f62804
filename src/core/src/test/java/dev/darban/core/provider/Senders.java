package dev.darban.core.provider;

import dev.darban.core.Rig;
import dev.darban.core.Settings;
import dev.darban.core.http.Headers;
import dev.darban.core.http.Request;
import dev.darban.core.http.Response;
import dev.darban.core.signature.Authentication;
import dev.darban.core.signature.Message;
import dev.darban.core.text.Ids;
import java.time.Duration;
import java.util.Map;

/** Sources on a rig, each with the keys that {@code darban dev} would make, and their providers' requests. */
record Senders(Rig rig) {
    static final String BASE = "https://hooks.example.com/in";

    Senders {
        rig.set("PUBLIC_URL", BASE + "/");
    }

    /** @param settings such as {@code PROVIDER: hmac + SIGNATURE_HEADER: S} */
    Source add(String name, String settings) {
        return add(name, Signatures.pairs(settings));
    }

    Source add(String name) {
        return add(name, "PROVIDER: " + name);
    }

    Source add(String name, Map<String, String> settings) {
        settings.forEach((setting, value) -> rig.settings.put(Source.setting(name, setting), value));
        Authentication authentication = source(name).provider().authentication();
        String pair = authentication
                .keyAlgorithm()
                .map(algorithm -> algorithm.generatePair().reveal())
                .orElse("");
        rig.settings.put(Source.setting(name, "KEY_PAIR"), pair);
        rig.settings.putIfAbsent(
                Source.setting(name, "SECRET"),
                authentication.generateSecret(pair).reveal());
        rig.advance(Duration.ofSeconds(6));
        return source(name);
    }

    Source source(String name) {
        return Settings.read(rig.settings).source(name).orElseThrow();
    }

    Message sign(Source source, String id, Map<String, String> headers, byte[] body) {
        return source.provider()
                .authentication()
                .sign(
                        new Message(BASE + "/webhooks/" + source.name(), new Headers(headers), body),
                        id,
                        rig.now(),
                        source.secrets().get(0),
                        source.ownPair())
                .orElseThrow();
    }

    Message sample(Source source, String id) {
        return sign(
                source,
                id,
                source.provider().sampleHeaders(id),
                source.provider().sample(id, rig.now()));
    }

    Response post(Source source, Message message) {
        return rig.receiver
                .intake()
                .post(
                        source.name(),
                        new Request("/webhooks/" + source.name(), message.query(), message.headers(), message.body()));
    }

    /** Single quotes stand for double ones. */
    Response post(Source source, String headers, String body) {
        return post(source, sign(source, Ids.random(), Signatures.pairs(headers), Rig.bytes(body)));
    }

    Response get(String name, String query) {
        return rig.receiver.intake().get(name, Rig.request("/webhooks/" + name + "?" + query, Map.of(), new byte[0]));
    }
}
