package dev.darban.core.provider;

import dev.darban.core.http.Fetcher;
import dev.darban.core.http.Response;
import dev.darban.core.settings.Values;
import dev.darban.core.signature.Authentication;
import dev.darban.core.signature.Message;
import dev.darban.core.text.Template;
import java.util.List;
import java.util.Optional;

/**
 * The requests by which a sender checks its endpoint. None of them becomes an event.
 *
 * @param probe marks an unsigned POST that wants an empty 200
 * @param probeIsShown whether the probe brings the source's secret, which a person must then be shown
 * @param plain the answer to a challenge that asks for nothing
 */
public record Handshakes(
        List<Challenge> challenges, Template probe, boolean probeIsShown, boolean answersHead, Response plain) {
    public static final Handshakes NONE = new Handshakes(List.of(), Template.NONE, false, false, Response.empty(200));

    /** A larger body is an event, and is not parsed to find that out. */
    private static final int MAX_BYTES = 4096;

    static Handshakes read(Values settings, Response plain) {
        return new Handshakes(
                Challenge.readAll(settings),
                settings.parsed("PROBE", text -> Template.parse(text, Message.PLACE))
                        .orElse(Template.NONE),
                settings.flag("PROBE_IS_SHOWN").orElse(false),
                settings.flag("ANSWERS_HEAD").orElse(false),
                plain);
    }

    public boolean answersGet() {
        return challenges.stream().anyMatch(Challenge::isGet);
    }

    public boolean needsSecret() {
        return challenges.stream().anyMatch(Challenge::signs);
    }

    /** What marks the request as a probe. One with a signature may be an event, so it is a probe only if it is shown. */
    public Optional<String> probe(Message message, Authentication authentication) {
        return Optional.of(probe)
                .filter(marker -> !marker.equals(Template.NONE) && message.body().length <= MAX_BYTES)
                .filter(marker -> probeIsShown || authentication.isUnsigned(message))
                .flatMap(marker -> marker.fill(message::value));
    }

    public Optional<Challenge> inGet(Message message) {
        return find(message, true);
    }

    public Optional<Challenge> inPost(Message verified) {
        return verified.body().length > MAX_BYTES ? Optional.empty() : find(verified, false);
    }

    /**
     * Empty if the challenge is not one that may be answered.
     *
     * @throws Fetcher.FailedException if the URL that it names cannot be fetched
     */
    public Optional<Response> answer(Challenge challenge, Message message, Source source, Fetcher fetcher) {
        return challenge.answer(
                message,
                text -> source.secrets().stream()
                        .findFirst()
                        .flatMap(secret -> source.provider().authentication().signChallenge(text, secret)),
                fetcher,
                plain);
    }

    private Optional<Challenge> find(Message message, boolean isGet) {
        return challenges.stream()
                .filter(challenge -> challenge.isGet() == isGet && challenge.isIn(message))
                .findFirst();
    }
}
