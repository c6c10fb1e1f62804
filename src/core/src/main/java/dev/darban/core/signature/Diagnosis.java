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
import dev.darban.core.http.Fetcher;
import dev.darban.core.settings.Secret;
import dev.darban.core.text.Json;
import dev.darban.core.text.UnreadableException;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Why a captured request's signature holds or fails. The text never has a secret or the expected signature in it. */
public record Diagnosis(boolean accepted, String text) {
    /** @param strangers other secrets that may have been mixed up with the source's, by name */
    public static Diagnosis of(
            Authentication authentication,
            Message message,
            Keyring keys,
            Map<String, Secret> strangers,
            Instant arrival) {
        List<Scheme> wellFormed = authentication.schemes().stream()
                .filter(scheme -> scheme.parts(message).stream()
                        .allMatch(part -> scheme.flaw(part).isEmpty()))
                .toList();
        if (wellFormed.isEmpty()) {
            return refused(flawOf(authentication.schemes(), message));
        }
        try {
            return ofWellFormed(authentication, wellFormed.get(0), message, keys, strangers, arrival);
        } catch (Fetcher.FailedException e) {
            return refused("The certificate cannot be fetched: " + e.getMessage() + ".");
        }
    }

    private static Diagnosis ofWellFormed(
            Authentication authentication,
            Scheme scheme,
            Message message,
            Keyring keys,
            Map<String, Secret> strangers,
            Instant arrival) {
        Instant signedAt = scheme.timestamp()
                .flatMap(time -> time.instant(scheme.parts(message).get(0)))
                .orElse(arrival);
        BiPredicate<Message, List<Secret>> holds = (request, secrets) ->
                authentication.refusal(request, keys.with(secrets), signedAt).isEmpty();
        List<Secret> secrets = keys.secrets();
        Optional<Refusal> refusal = authentication.refusal(message, keys, signedAt);
        if (refusal.isEmpty()) {
            String signer = holds.test(message, secrets.subList(0, 1))
                    ? "the current secret"
                    : "the previous secret, which works only until it is dropped";
            long late = arrival.getEpochSecond() - signedAt.getEpochSecond();
            return authentication.refusal(message, keys, arrival).isEmpty()
                    ? new Diagnosis(true, "The signature holds, under " + signer + ".")
                    : refused(
                            "Clock skew: the signature holds under %s, but its time is %d s %s the arrival, and %d s are allowed."
                                    .formatted(
                                            signer,
                                            Math.abs(late),
                                            late > 0 ? "before" : "after",
                                            scheme.timestamp()
                                                    .orElseThrow()
                                                    .tolerance()
                                                    .toSeconds()));
        }
        return first(originals(message.body()), original -> holds.test(message.withBody(original), secrets))
                .map(change -> "The body changed after it was signed: " + change
                        + ". The secret is right; pass the bytes on untouched.")
                .or(() -> first(suspects(secrets, strangers), secret -> holds.test(message, List.of(secret)))
                        .map(secret -> "Wrong secret: it was signed with " + secret + "."))
                .or(() -> otherKeyFormat(scheme, message, keys, signedAt))
                .map(Diagnosis::refused)
                .orElseGet(() -> refused(lastResort(refusal.get(), scheme, message, secrets)));
    }

    /** Speaks of the scheme whose signature is there, if any is. */
    private static String flawOf(List<Scheme> schemes, Message message) {
        Scheme scheme = schemes.stream()
                .filter(each ->
                        each.signature().whole(each.parts(message).get(0)).isPresent())
                .findFirst()
                .orElse(schemes.get(0));
        Message part = scheme.parts(message).stream()
                .filter(each -> scheme.flaw(each).isPresent())
                .findFirst()
                .orElseThrow();
        List<Field> missing = scheme.missing(part);
        if (!missing.isEmpty()) {
            return (missing.get(0).isHeader() ? "Missing header: " : "Missing field: ")
                    + missing.stream().map(Field::name).distinct().collect(Collectors.joining(", "))
                    + ". A proxy may have dropped it, or the request is from another provider.";
        }
        Map<String, String> forms = new LinkedHashMap<>();
        BiConsumer<Field, String> add = (field, form) -> forms.merge(
                field.name(), field.written("<" + form + ">"), (first, next) -> first + field.separator() + next);
        scheme.timestamp().ifPresent(time -> add.accept(time.field(), time.form()));
        add.accept(scheme.signature(), scheme.encoding().name().toLowerCase(Locale.ROOT));
        return (scheme.signature().isHeader() ? "Malformed header" : "Malformed field") + ". The form is "
                + forms.entrySet().stream()
                        .map(form -> form.getKey() + ": " + form.getValue())
                        .collect(Collectors.joining(" and "))
                + ".";
    }

    private static Optional<String> otherKeyFormat(Scheme scheme, Message message, Keyring keys, Instant signedAt) {
        return Stream.of(KeyFormat.values())
                .filter(format -> scheme.mechanism() instanceof HmacMechanism hmac
                        && hmac.keyFormat() != format
                        && Authentication.by(scheme.keyed(format))
                                .refusal(message, keys, signedAt)
                                .isEmpty())
                .findFirst()
                .map(format -> "Wrong key format: the secret is right, but the sender uses it as KEY_FORMAT="
                        + format.label() + ".");
    }

    private static String lastResort(Refusal refusal, Scheme scheme, Message message, List<Secret> secrets) {
        if (refusal == Refusal.UNTRUSTED_CERTIFICATE) {
            return "Untrusted certificate: its URL is not one of the vendor's own, or it was not valid at the time.";
        }
        if (refusal == Refusal.MALFORMED_BODY) {
            return "Malformed body: it does not have the form that this provider signs.";
        }
        if (scheme.mechanism() instanceof TokenMechanism) {
            return "Wrong token: the request carries none of the source's secrets.";
        }
        if (scheme.mechanism() instanceof CertificateMechanism certified
                && secrets.stream().allMatch(secret -> certified.isForAnother(message, secret))) {
            return "Wrong secret: the request is for another recipient, since its "
                    + certified.audience().orElseThrow().name() + " is not the source's secret.";
        }
        return "Wrong secret, most likely: none of the source's secrets signed this body or a usual variant of it."
                + " Copy the secret from the provider again, and check that the capture is exact."
                + (scheme.signed().holds("url")
                        ? " The URL is signed too, and was taken to be "
                                + message.url().replaceFirst("\\?.*", " with its query")
                                + "; if the provider calls another, set DARBAN_PUBLIC_URL."
                        : "");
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
