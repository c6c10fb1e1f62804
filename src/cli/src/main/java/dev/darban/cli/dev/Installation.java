package dev.darban.cli.dev;

import dev.darban.cli.Failure;
import dev.darban.local.Template;
import dev.darban.local.lambda.FunctionSpec;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;

/** The directory that the build assembles, or that the archive unpacks to. */
public record Installation(Path home) {

    public static Installation current() {
        return new Installation(Path.of(System.getProperty("darban.home", ".")));
    }

    public Template template() {
        return Template.read(home.resolve("template.yaml"));
    }

    /** A page of the docs, which the archive carries too. */
    public Path manual(String page) {
        return home.resolve("docs").resolve(page);
    }

    /** What to type in the working directory to run this command. */
    String launcher() {
        return Files.isRegularFile(Path.of("darban"))
                ? "./darban"
                : home.resolve("darban").toString();
    }

    public Path dynalite() {
        return home.resolve("dynalite");
    }

    public List<String> jvmCommand(String function) {
        return FunctionSpec.jvmCommand(home.resolve(function).resolve(function + "-runner.jar"));
    }

    /** Unpacks and names the very executable that {@code sam deploy} would ship from this checkout. */
    public static List<String> nativeCommand(Path checkout, String function, Path scratch) {
        Path zip = checkout.resolve("src/" + function + "/target/function.zip");
        if (!Files.exists(zip)) {
            throw Failure.usage(
                    "there is no " + zip + "; --native works in a checkout of Darban, after its ./native-build.sh");
        }
        Path executable = scratch.resolve(function + "-bootstrap").toAbsolutePath();
        try (FileSystem contents = FileSystems.newFileSystem(zip)) {
            Files.copy(contents.getPath("bootstrap"), executable, StandardCopyOption.REPLACE_EXISTING);
            Files.setPosixFilePermissions(executable, PosixFilePermissions.fromString("rwx------"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return List.of(executable.toString());
    }
}
