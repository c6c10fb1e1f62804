package dev.darban.core.signature;

import dev.darban.core.http.TrustedUrls;
import dev.darban.core.settings.Values;
import dev.darban.core.text.Durations;
import dev.darban.core.text.ItemPath;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads the schemes that settings describe. What makes no sense is noted among the settings' problems. */
public final class SchemeSettings {
    public static final String HMAC = "hmac";
    public static final String PUBLIC_KEY = "publickey";
    public static final String TOKEN = "token";
    public static final List<String> KINDS = List.of(HMAC, PUBLIC_KEY, TOKEN);

    private static final Map<String, String> DIGESTS =
            Map.of("sha1", "HmacSHA1", "sha256", "HmacSHA256", "sha384", "HmacSHA384", "sha512", "HmacSHA512");
    private static final Map<String, String> SEPARATORS = Map.of(",", ",", ";", ";", "space", " ");

    private final Values source;
    private final Values settings;
    private final String kind;

    private SchemeSettings(Values source, Values settings, String kind) {
        this.source = source;
        this.settings = settings;
        this.kind = kind;
    }

    /** Each further scheme has its settings behind one more {@code OR_}. */
    public static Authentication read(String kind, Values source, boolean signsChallenges) {
        List<Scheme> schemes = new ArrayList<>();
        Values settings = source;
        for (Optional<String> next = Optional.of(kind); next.isPresent(); ) {
            schemes.add(new SchemeSettings(source, settings, next.get()).scheme());
            settings = settings.under("OR");
            next = settings.oneOf("PROVIDER", byLabel(KINDS, label -> label));
        }
        Scheme first = schemes.get(0);
        if (source.text("TOLERANCE").isPresent() && first.timestamp().isEmpty()) {
            source.problem("TOLERANCE", "needs TIMESTAMP_HEADER or TIMESTAMP_POINTER");
        }
        if (signsChallenges
                && !(kind.equals(HMAC) && schemes.size() == 1 && first.signed().holds("body"))) {
            source.problem("HANDSHAKE_ANSWER", "may hold {signature} only for a single hmac scheme that signs {body}");
        }
        boolean singleUse = source.flag("SINGLE_USE").orElse(false);
        if (singleUse
                && (schemes.size() > 1
                        || first.timestamp().isEmpty()
                        || first.items().isPresent())) {
            source.problem("SINGLE_USE", "needs a single scheme, with a timestamp and one signature for the body");
        }
        return new Authentication(List.copyOf(schemes), singleUse, signsChallenges);
    }

    /** The place that {@code <name>_HEADER}, {@code <name>_POINTER} or another of the given suffixes names. */
    public static Optional<String> place(Values settings, String name, String... suffixes) {
        List<String> places = Stream.of(suffixes)
                .flatMap(suffix -> settings.parsed(name + "_" + suffix, text -> place(suffix, text)).stream())
                .toList();
        if (places.size() > 1) {
            settings.problem(name + "_" + suffixes[0], "and " + name + "'s other places exclude each other: keep one");
        }
        return places.stream().findFirst();
    }

    private static String place(String suffix, String text) {
        boolean isPointer = suffix.equals("POINTER");
        String place = isPointer ? text : suffix.toLowerCase(Locale.ROOT) + ":" + text;
        if (!place.matches(isPointer ? "/.+" : Message.PLACE)) {
            throw new IllegalArgumentException(
                    isPointer ? "must be a JSON pointer, such as /data/id" : "must be a name, such as X-Signature");
        }
        return place;
    }

    private Scheme scheme() {
        boolean isToken = kind.equals(TOKEN);
        Field signature = part("SIGNATURE").orElseGet(() -> {
            settings.problem("SIGNATURE_HEADER", "is not set: it names the header that holds the signature or token");
            return Field.header("");
        });
        Optional<Timestamp> timestamp = isToken ? Optional.empty() : timestamp(signature);
        SignedText signed = isToken
                ? SignedText.parse("")
                : settings.parsed("SIGNED", SignedText::parse)
                        .orElse(SignedText.parse(timestamp.isPresent() ? "{timestamp}.{body}" : "{body}"));
        Scheme scheme = new Scheme(
                mechanism(signed),
                signature,
                choice("ENCODING", Encoding.values())
                        .orElse(
                                !isToken
                                        ? Encoding.HEX
                                        : signature.prefix().equals("Basic") ? Encoding.BASE64 : Encoding.TEXT),
                signed,
                timestamp,
                signed.holds("id") ? place(source, "ID", "HEADER").map(Field::at) : Optional.empty(),
                isToken ? Optional.empty() : field("BODY_HASH"),
                signature.isInBody() && !isToken ? source.parsed("ITEMS", ItemPath::parse) : Optional.empty());
        if (!isToken) {
            vet(scheme);
        }
        return scheme;
    }

    private void vet(Scheme scheme) {
        SignedText signed = scheme.signed();
        if (!signed.coversSomeBody()
                && scheme.bodyHash().filter(hash -> signed.covers(hash.place())).isEmpty()) {
            settings.problem("SIGNED", "must hold {body}, or something that is made from the body");
        }
        if (!scheme.timestamp()
                .map(time ->
                        signed.holds("timestamp") || signed.covers(time.field().place()))
                .orElse(!signed.holds("timestamp"))) {
            settings.problem("SIGNED", "must hold {timestamp} if TIMESTAMP_HEADER is set, and only then");
        }
        if (signed.holds("id") && scheme.id().isEmpty()) {
            settings.problem("SIGNED", "holds {id}, which needs ID_HEADER");
        }
        if (signed.covers(scheme.signature().place())) {
            settings.problem("SIGNED", "cannot hold the place where the signature itself is");
        }
        if (scheme.encoding() == Encoding.TEXT) {
            settings.problem("ENCODING", "must be hex or base64 for a signature");
        }
    }

    private Mechanism mechanism(SignedText signed) {
        if (kind.equals(TOKEN)) {
            return new TokenMechanism();
        }
        if (kind.equals(HMAC)) {
            return new HmacMechanism(
                    settings.oneOf("ALGORITHM", DIGESTS).orElse("HmacSHA256"),
                    settings.oneOf("KEY_FORMAT", byLabel(List.of(KeyFormat.values()), KeyFormat::label))
                            .orElse(KeyFormat.TEXT));
        }
        KeyAlgorithm algorithm = choice("ALGORITHM", KeyAlgorithm.values()).orElse(KeyAlgorithm.ED25519);
        return field("CERTIFICATE")
                .map(url -> certified(algorithm, url, signed))
                .orElseGet(() -> new PublicKeyMechanism(
                        algorithm, settings.text("KEY_PREFIX").orElse("")));
    }

    private Mechanism certified(KeyAlgorithm algorithm, Field url, SignedText signed) {
        settings.required("CERTIFICATE_URLS", "it says where a certificate may be fetched from");
        TrustedUrls trusted = settings.parsed("CERTIFICATE_URLS", form -> TrustedUrls.parse(form, settings.isLocal()))
                .orElse(TrustedUrls.parse("", false));
        Optional<Field> audience = field("AUDIENCE");
        if (!audience.map(field -> signed.covers(field.place())).orElse(signed.holds("secret"))) {
            settings.problem(
                    "SIGNED", "must hold {secret} or AUDIENCE_POINTER's field, since a certificate signs for anybody");
        }
        return new CertificateMechanism(algorithm, url, trusted, audience);
    }

    private Optional<Timestamp> timestamp(Field signature) {
        Optional<Field> field = part("TIMESTAMP");
        Stream.of("TIMESTAMP_PREFIX", "TIMESTAMP_FORMAT")
                .filter(name -> settings.text(name).isPresent() && field.isEmpty())
                .forEach(name -> settings.problem(name, "needs TIMESTAMP_HEADER"));
        if (field.filter(time -> time.place().equalsIgnoreCase(signature.place())
                        && (time.separator().isEmpty() || time.prefix().isEmpty()))
                .isPresent()) {
            settings.problem(
                    "TIMESTAMP_HEADER", "is the signature's header, so it needs SEPARATOR and TIMESTAMP_PREFIX");
        }
        return field.map(time -> new Timestamp(
                time,
                choice("TIMESTAMP_FORMAT", Timestamp.Format.values()).orElse(Timestamp.Format.SECONDS),
                source.parsed("TOLERANCE", Durations::positive).orElse(Timestamp.FIVE_MINUTES)));
    }

    private Optional<Field> part(String name) {
        String prefix = settings.text(name + "_PREFIX").orElse("");
        return field(name)
                .map(field -> field.listedBy(
                                settings.oneOf("SEPARATOR", SEPARATORS).orElse(""))
                        .after(prefix));
    }

    private Optional<Field> field(String name) {
        return place(settings, name, "HEADER", "POINTER", "QUERY").map(Field::at);
    }

    private <E extends Enum<E>> Optional<E> choice(String name, E[] choices) {
        return settings.oneOf(
                name,
                byLabel(
                        List.of(choices),
                        each -> each.name().toLowerCase(Locale.ROOT).replace('_', '-')));
    }

    private static <T> Map<String, T> byLabel(List<T> choices, Function<T, String> label) {
        return choices.stream().collect(Collectors.toMap(label, each -> each));
    }
}
