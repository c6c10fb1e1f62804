package dev.darban.core.provider;

import dev.darban.core.http.Response;
import dev.darban.core.settings.Values;
import dev.darban.core.signature.Message;
import dev.darban.core.text.Template;
import java.util.Optional;

/**
 * What a sender wants to hear.
 *
 * @param body of the answer to an accepted request; an answer that has one is always a 200
 */
record Answers(int accepted, int refused, Template body, Optional<String> contentType) {
    static Answers read(Values settings) {
        return new Answers(
                settings.parsed("ACCEPTED_STATUS", text -> status(text, "20[0-4]", "200 to 204"))
                        .orElse(200),
                settings.parsed("REFUSED_STATUS", text -> status(text, "4\\d\\d", "400 to 499"))
                        .orElse(401),
                settings.parsed("ANSWER", text -> Template.parse(text, "if:/.+"))
                        .orElse(Template.NONE),
                settings.parsed("ANSWER_TYPE", Answers::mediaType));
    }

    Response to(Message message) {
        return typed(body.fill(message::value)
                .map(text -> Response.text(200, text))
                .orElseGet(() -> Response.empty(accepted)));
    }

    Response empty() {
        return typed(Response.empty(accepted));
    }

    private Response typed(Response response) {
        return contentType.map(type -> response.with("Content-Type", type)).orElse(response);
    }

    private static int status(String text, String form, String range) {
        if (!text.matches(form)) {
            throw new IllegalArgumentException("must be a status from " + range);
        }
        return Integer.parseInt(text);
    }

    private static String mediaType(String text) {
        if (!text.matches("[\\w.+-]+/[\\w.+-]+(; ?charset=[\\w-]+)?")) {
            throw new IllegalArgumentException("must be a media type, such as text/xml");
        }
        return text;
    }
}
