package dev.darban.e2e.harness;

import dev.darban.cli.dev.Installation;
import dev.darban.local.Template;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** What the build left: the JVM functions or, with {@code -Ddarban.native}, the executables that would be deployed. */
public final class Built {
    public static final Path CHECKOUT = Path.of(System.getProperty("darban.checkout"));
    public static final Installation INSTALLATION =
            new Installation(CHECKOUT.resolve("src/cli/target/unpacked/darban"));
    public static final Template TEMPLATE = Template.read(CHECKOUT.resolve("template.yaml"));
    public static final boolean IS_NATIVE = Boolean.getBoolean("darban.native");
    private static final Map<String, List<String>> COMMANDS = new ConcurrentHashMap<>();

    private Built() {}

    public static List<String> command(String function) {
        return COMMANDS.computeIfAbsent(
                function,
                name -> IS_NATIVE
                        ? Installation.nativeCommand(CHECKOUT, name, scratch())
                        : INSTALLATION.jvmCommand(name));
    }

    /** A new directory that {@code mvn clean} removes. */
    public static Path scratch() {
        try {
            return Files.createTempDirectory(CHECKOUT.resolve("src/e2e/target"), "scratch");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
