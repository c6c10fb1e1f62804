package dev.darban.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.Console;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

public final class Input {
    private Input() {}

    /** A file's bytes, or standard input's for {@code -}. */
    public static byte[] bytes(String file) throws IOException {
        return file.equals("-") ? System.in.readAllBytes() : Files.readAllBytes(Path.of(file));
    }

    /** UTF-8 without the byte-order mark that some editors add. */
    public static String text(byte[] bytes) {
        return new String(bytes, UTF_8).replaceFirst("^\uFEFF", "");
    }

    /** One line, typed unseen or piped in. */
    public static String secret(String name) throws IOException {
        Console console = Terminal.console().orElse(null);
        String line = console == null
                ? text(bytes("-")).replaceFirst("[\r\n]+\\z", "")
                : new String(requireNonNullElse(console.readPassword("%s: ", name), new char[0]));
        if (!line.matches("[^\\p{Cc}\uFFFD]+")) {
            throw Failure.usage("give the value of " + name + " on standard input, as one line of UTF-8");
        }
        if (!line.equals(line.strip())) {
            throw Failure.usage("the value starts or ends with a space, which is most likely a copying mistake");
        }
        return line;
    }
}
