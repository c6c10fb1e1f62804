package dev.darban.core.signature;

import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** The time in a request. Its text is signed as it came, and is parsed only to judge the request's age. */
public record Timestamp(Field field, Format format, Duration tolerance) {
    public static final Duration FIVE_MINUTES = Duration.ofMinutes(5);

    private static final Pattern NUMBER = Pattern.compile("\\d{1,15}");

    public enum Format {
        SECONDS,
        MILLISECONDS,
        ISO
    }

    Optional<String> text(Message message) {
        return Optional.of(field.values(message))
                .filter(times -> times.size() == 1)
                .map(times -> times.get(0));
    }

    Optional<Instant> instant(Message message) {
        return text(message).flatMap(this::parse);
    }

    Optional<Refusal> refusal(Instant signedAt, Instant now) {
        long ahead = signedAt.getEpochSecond() - now.getEpochSecond();
        return Math.abs(ahead) <= tolerance.toSeconds()
                ? Optional.empty()
                : Optional.of(ahead < 0 ? Refusal.TOO_OLD : Refusal.FROM_THE_FUTURE);
    }

    Message add(Instant at, Message message) {
        String text =
                switch (format) {
                    case SECONDS -> Long.toString(at.getEpochSecond());
                    case MILLISECONDS -> Long.toString(at.toEpochMilli());
                    case ISO -> at.truncatedTo(ChronoUnit.SECONDS).toString();
                };
        return field.add(text, message);
    }

    String form() {
        return format == Format.ISO ? "ISO 8601 time" : "Unix " + format.name().toLowerCase(Locale.ROOT);
    }

    private Optional<Instant> parse(String text) {
        if (format != Format.ISO) {
            return Optional.of(text)
                    .filter(NUMBER.asMatchPredicate())
                    .map(Long::parseLong)
                    .map(count ->
                            format == Format.SECONDS ? Instant.ofEpochSecond(count) : Instant.ofEpochMilli(count));
        }
        try {
            return Optional.of(OffsetDateTime.parse(text).toInstant());
        } catch (DateTimeParseException malformed) {
            return Optional.empty();
        }
    }
}
