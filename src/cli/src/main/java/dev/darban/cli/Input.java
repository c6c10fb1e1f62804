package dev.darban.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

public final class Input {
    private Input() {}

    /** A file's bytes, or standard input's for {@code -}. */
    public static byte[] bytes(String file) throws IOException {
        return file.equals("-") ? System.in.readAllBytes() : Files.readAllBytes(Path.of(file));
    }
}
