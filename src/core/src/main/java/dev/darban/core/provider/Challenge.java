package dev.darban.core.provider;

import dev.darban.core.http.Fetcher;
import dev.darban.core.http.Response;
import dev.darban.core.http.TrustedUrls;
import dev.darban.core.settings.Values;
import dev.darban.core.signature.Message;
import dev.darban.core.text.Json;
import dev.darban.core.text.Template;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * One way in which a sender checks its endpoint: a GET if the challenge is in the query, and otherwise a signed POST.
 *
 * @param when what marks the request, if it has the {@code expected} value
 * @param visit where the challenge may point, if it is a URL that must be fetched
 */
public record Challenge(Template when, String expected, Template value, Template answer, Optional<TrustedUrls> visit) {
    private static final String PLACES = "if:/.+|" + Message.PLACE;
    private static final String CHALLENGE = "challenge";
    private static final String SIGNATURE = "signature";

    /** Each further one has its settings behind one more {@code OR_}. */
    static List<Challenge> readAll(Values source) {
        List<Challenge> all = new ArrayList<>();
        for (Values settings = source; isSet(settings.under("HANDSHAKE")); settings = settings.under("OR")) {
            all.add(read(settings.under("HANDSHAKE")));
        }
        return List.copyOf(all);
    }

    private static boolean isSet(Values settings) {
        return settings.text("WHEN").isPresent() || settings.text("CHALLENGE").isPresent();
    }

    private static Challenge read(Values settings) {
        Optional<String> condition = settings.text("WHEN");
        if (condition.filter(text -> !text.matches("\\{.+}=[^=]+")).isPresent()) {
            settings.problem("WHEN", "must compare a place with a value, as in {/type}=ping");
        }
        Template value = settings.parsed("CHALLENGE", text -> Template.parse(text, PLACES))
                .orElse(Template.NONE);
        Optional<TrustedUrls> visit = settings.parsed("VISIT", form -> TrustedUrls.parse(form, settings.isLocal()));
        boolean echoes = !value.equals(Template.NONE) && visit.isEmpty();
        Challenge challenge = new Challenge(
                settings.parsed("WHEN", text -> Template.parse(text.replaceFirst("=[^=]*$", ""), PLACES))
                        .orElse(Template.NONE),
                condition.map(text -> text.replaceFirst(".*=", "")).orElse(""),
                value,
                settings.parsed("ANSWER", text -> Template.parse(text, CHALLENGE + "|" + SIGNATURE))
                        .orElse(echoes ? Template.ofPlaceholder(CHALLENGE) : Template.NONE),
                visit);
        if (visit.isPresent() && challenge.isGet()) {
            settings.problem("VISIT", "needs a challenge in a signed request, and not in the query");
        }
        if (condition.isEmpty() && !challenge.isGet()) {
            settings.problem("WHEN", "is not set: it tells a handshake from an event");
        }
        return challenge;
    }

    public boolean isGet() {
        return value.placeholders().anyMatch(place -> place.startsWith(Message.QUERY));
    }

    public boolean signs() {
        return answer.placeholders().anyMatch(SIGNATURE::equals);
    }

    boolean isIn(Message message) {
        return (when.equals(Template.NONE) || when.fill(message::value).equals(Optional.of(expected)))
                && (value.equals(Template.NONE) || value.fill(message::value).isPresent());
    }

    /**
     * Empty if the challenge is not one that may be answered.
     *
     * @param plain the answer if there is nothing to say
     */
    Optional<Response> answer(
            Message message, Function<String, Optional<String>> signer, Fetcher fetcher, Response plain) {
        String challenge = value.fill(message::value).orElse("");
        if (visit.isPresent() && visit.get().vet(challenge).map(fetcher::get).isEmpty()) {
            return Optional.empty();
        }
        if (answer.equals(Template.NONE)) {
            return Optional.of(plain);
        }
        boolean isJson = answer.alternatives().get(0).get(0).equals(new Template.Piece("{", false));
        String quoted = Json.text(Json.tree(challenge));
        String written = isJson ? quoted.substring(1, quoted.length() - 1) : challenge;
        return answer.fill(name -> name.equals(SIGNATURE) ? signer.apply(challenge) : Optional.of(written))
                .map(text -> Response.text(200, text))
                .map(response -> isJson ? response.with("Content-Type", "application/json") : response);
    }
}
