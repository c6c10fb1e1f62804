package dev.darban.e2e.harness;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One outside call by a function.
 *
 * @param action such as {@code PutItem}, or the path for a destination or Coinland
 */
public record Call(String function, String action, JsonNode body) {
    private static final Pattern ID = Pattern.compile("[a-z]{3}_[0-9a-f]{32}");

    /** The job or the order that the call is about, if it is about one. */
    public Optional<String> subject() {
        return ID.matcher(key() + " " + body.path("id").asText())
                .results()
                .map(MatchResult::group)
                .findFirst();
    }

    public String key() {
        return body.at("/Item/pk/S").asText(body.at("/Key/pk/S").asText());
    }

    public boolean isStartUp() {
        return action.equals("GetSecretValue") || action.equals("GetQueueAttributes") || key().equals("warm_up");
    }

    /** The same for the same step of another delivery, such as {@code worker PutItem evt_ done}. */
    public String kind() {
        String message = body.path("MessageBody").asText();
        return Stream.of(
                        function,
                        action.replaceFirst("(payments|sessions)/.*", "$1"),
                        key().replaceFirst("^(wai_|dst_|drn_).*", "$1").replaceFirst("_[0-9a-f]{32}.*", "_"),
                        body.at("/Item/state/S").asText(),
                        body.at("/ExpressionAttributeValues/:lane/S").asText().replaceFirst("#.*", ""),
                        message.replaceFirst("(?s).*?(dlv_|evt_|chk_|drain).*", "$1"),
                        message.contains("\"dead\"") ? "dead" : "")
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining(" "));
    }
}
