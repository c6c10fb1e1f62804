package dev.darban.local.aws;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.darban.local.Loopback;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** dynalite as a child process, which ends when this process does. */
final class Dynalite implements AutoCloseable {
    private final Process process;
    private final String url;

    Dynalite(Path installation, Optional<Path> data) {
        List<String> command =
                new ArrayList<>(List.of("node", installation.resolve("serve.js").toString()));
        data.ifPresent(directory -> command.add(directory.toString()));
        try {
            process = new ProcessBuilder(command)
                    .redirectError(ProcessBuilder.Redirect.INHERIT)
                    .start();
            String port = process.inputReader(UTF_8).readLine();
            if (port == null) {
                throw new IllegalStateException("dynalite did not start; it needs Node.js 20 or later");
            }
            url = Loopback.url(Integer.parseInt(port));
        } catch (IOException e) {
            throw new IllegalStateException("cannot run node; install Node.js 20 or later", e);
        }
    }

    String url() {
        return url;
    }

    @Override
    public void close() {
        process.destroy();
        process.onExit().join();
    }
}
