package dev.darban.core.signature;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectWriter;
import dev.darban.core.http.Headers;
import dev.darban.core.settings.Secret;
import dev.darban.core.text.Json;
import dev.darban.core.text.UnreadableException;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.function.Predicate;

/** Why a captured request's signature holds or fails. The text never has a secret or the expected signature in it. */
public record Diagnosis(boolean accepted, String text) {
    /**
     * @param secrets the source's current secret, then its previous one
     * @param strangers other secrets that may have been mixed up with it, by name
     */
    public static Diagnosis of(
            Scheme scheme,
            Headers headers,
            byte[] body,
            List<Secret> secrets,
            Map<String, Secret> strangers,
            Instant arrival) {
        List<String> missing = scheme.missingHeaders(headers);
        if (!missing.isEmpty()) {
            return refused("Missing header: " + String.join(", ", missing)
                    + ". A proxy may have dropped it, or the request is from another provider.");
        }
        Instant signedAt = scheme.signedAt(headers).orElse(arrival);
        if (scheme.refusal(headers, body, secrets, signedAt).equals(Optional.of(Refusal.MALFORMED_HEADER))) {
            return refused("Malformed header. The form is " + scheme.form() + ".");
        }
        BiPredicate<byte[], List<Secret>> holds =
                (bytes, keys) -> scheme.refusal(headers, bytes, keys, signedAt).isEmpty();
        if (holds.test(body, secrets)) {
            String signer = holds.test(body, secrets.subList(0, 1))
                    ? "the current secret"
                    : "the previous secret, which works only until it is dropped";
            long late = arrival.getEpochSecond() - signedAt.getEpochSecond();
            return scheme.refusal(headers, body, secrets, arrival).isEmpty()
                    ? new Diagnosis(true, "The signature holds, under " + signer + ".")
                    : refused(
                            "Clock skew: the signature holds under %s, but its time is %d s %s the arrival, and %d s are allowed."
                                    .formatted(
                                            signer,
                                            Math.abs(late),
                                            late > 0 ? "before" : "after",
                                            scheme.tolerance().toSeconds()));
        }
        return first(originals(body), original -> holds.test(original, secrets))
                .map(change -> refused("The body changed after it was signed: " + change
                        + ". The secret is right; pass the bytes on untouched."))
                .or(() -> first(
                                suspects(secrets, strangers),
                                secret -> scheme.keyFormat().fits(secret) && holds.test(body, List.of(secret)))
                        .map(secret -> refused("Wrong secret: it was signed with " + secret + ".")))
                .orElse(
                        refused(
                                "Wrong secret, most likely: none of the source's secrets signed this body or a usual variant of it. Copy the secret from the provider again, and check that the capture is exact."));
    }

    private static Diagnosis refused(String text) {
        return new Diagnosis(false, text);
    }

    private static <T> Optional<String> first(Map<String, T> candidates, Predicate<T> test) {
        return candidates.entrySet().stream()
                .filter(each -> test.test(each.getValue()))
                .map(Map.Entry::getKey)
                .findFirst();
    }

    /** What may have been signed, by what happened to it since. */
    private static Map<String, byte[]> originals(byte[] body) {
        String text = new String(body, UTF_8);
        Map<String, String> texts = new LinkedHashMap<>();
        texts.put("a trailing newline was added", text.replaceFirst("\r?\n\\z", ""));
        texts.put("its trailing newline was removed", text + "\n");
        texts.put("its line ends became CRLF", text.replace("\r\n", "\n"));
        texts.put(
                "its line ends became CRLF, and a trailing newline was added",
                text.replace("\r\n", "\n").stripTrailing());
        texts.put("its line ends became LF", text.replace("\n", "\r\n"));
        texts.put("a byte-order mark was added", text.replaceFirst("^\uFEFF", ""));
        serialisations(body).forEach((style, json) -> texts.put("it was re-serialised from " + style, json));
        Map<String, byte[]> originals = new LinkedHashMap<>();
        texts.forEach((change, original) -> originals.put(change, original.getBytes(UTF_8)));
        return originals;
    }

    private static Map<String, String> serialisations(byte[] body) {
        Separators spaced = Separators.createDefaultInstance()
                .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
                .withObjectEmptySeparator("")
                .withArrayEmptySeparator("");
        DefaultIndenter lines = new DefaultIndenter("  ", "\n");
        ObjectWriter compact = new ObjectMapper().writer();
        Map<String, ObjectWriter> layouts = new TreeMap<>(Map.of(
                "compact JSON",
                compact,
                "indented JSON",
                compact.with(new DefaultPrettyPrinter(spaced)
                        .withObjectIndenter(lines)
                        .withArrayIndenter(lines)),
                "spaced JSON",
                compact.with(new DefaultPrettyPrinter(spaced.withObjectEntrySpacing(Separators.Spacing.AFTER)
                                .withArrayValueSpacing(Separators.Spacing.AFTER))
                        .withObjectIndenter(null)
                        .withArrayIndenter(null))));
        Map<String, String> texts = new LinkedHashMap<>();
        try {
            JsonNode json = Json.read(body);
            for (Map.Entry<String, ObjectWriter> layout : layouts.entrySet()) {
                String ascii = layout.getValue()
                        .with(JsonWriteFeature.ESCAPE_NON_ASCII)
                        .without(JsonWriteFeature.WRITE_HEX_UPPER_CASE)
                        .writeValueAsString(json);
                texts.put(layout.getKey(), layout.getValue().writeValueAsString(json));
                texts.put(layout.getKey() + " with \\u escapes", ascii);
                texts.put(layout.getKey() + " with \\u and \\/ escapes", ascii.replace("/", "\\/"));
                texts.put(
                        layout.getKey() + " with Meta's escapes",
                        ascii.replace("/", "\\/")
                                .replace("@", "\\u0040")
                                .replace("%", "\\u0025")
                                .replace("<", "\\u003C"));
            }
            return texts;
        } catch (UnreadableException | JsonProcessingException notJson) {
            return Map.of();
        }
    }

    private static Map<String, Secret> suspects(List<Secret> secrets, Map<String, Secret> strangers) {
        Map<String, Secret> suspects = new TreeMap<>(strangers);
        secrets.stream().findFirst().map(Secret::reveal).ifPresent(own -> {
            suspects.put(
                    "the secret without the spaces or quotes that were stored around it",
                    new Secret(own.replaceAll("^[\\s\"']+|[\\s\"']+$", "")));
            suspects.put("the secret followed by a newline", new Secret(own + "\n"));
            suspects.put("the secret without its whsec_ prefix", new Secret(own.replaceFirst("^whsec_", "")));
            suspects.put("the secret behind a whsec_ prefix", new Secret("whsec_" + own));
        });
        return suspects;
    }
}
