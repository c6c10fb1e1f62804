package dev.darban.cli.dev;

import dev.darban.cli.Deployment;
import dev.darban.cli.Terminal;
import dev.darban.cli.console.ConsoleServer;
import dev.darban.cli.setup.SettingsFile;
import dev.darban.core.settings.LambdaFunction;
import dev.darban.local.lambda.FunctionSpec;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "dev",
        description = "Runs both functions, a table, the queues and a Coinland sandbox on loopback.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  darban dev",
            "  darban dev --settings darban.env",
            "  DARBAN_DESTINATIONS_APP_URL=http://localhost:3000/events darban dev --port 8081"
        })
public final class DevCommand implements Callable<Integer> {
    @Mixin
    private final Terminal terminal = new Terminal();

    @Option(names = "--port", description = "The receiver's port; 0 takes a free one (default: 8080).")
    private int port = 8080;

    @Option(names = "--data", paramLabel = "DIR", description = "Keeps the table, secrets and logs (default: .darban).")
    private Path directory = DataDirectory.DEFAULT;

    @Option(names = "--native", description = "Runs the executables that ./native-build.sh left in a checkout.")
    private boolean useNative;

    @Option(names = "--settings", paramLabel = "FILE", description = "Runs with a file such as darban apply takes.")
    private @Nullable String settingsFile;

    @Override
    public Integer call() throws IOException, InterruptedException {
        Optional<Map<String, String>> file =
                settingsFile == null ? Optional.empty() : Optional.of(SettingsFile.read(settingsFile));
        Installation installation = Installation.current();
        DataDirectory data = new DataDirectory(directory);
        try (var unused = data.lock();
                DevStack stack = new DevStack(installation, data, new Feed(terminal))) {
            Runtime.getRuntime().addShutdownHook(new Thread(stack::close));
            DevSettings settings = new DevSettings(System.getenv(), file, data);
            settings.mistakes().forEach(mistake -> terminal.note(mistake.message()));
            Deployment deployment = stack.start(
                    port,
                    settings,
                    function -> useNative
                            ? FunctionSpec.endingWithParent(
                                    Installation.nativeCommand(Path.of(""), function, directory))
                            : installation.jvmCommand(function));
            greet(deployment);
            Thread.currentThread().join();
        }
        return 0;
    }

    private void greet(Deployment deployment) {
        String url = deployment.output(Deployment.API_URL);
        terminal.line("Darban is ready. Ctrl-C stops it.");
        deployment
                .settings(LambdaFunction.RECEIVER)
                .sources()
                .names()
                .forEach(source -> row(source, url + "/webhooks/" + source));
        row("console", ConsoleServer.serve(deployment, 0));
        row("sandbox", deployment.output(Deployment.SANDBOX_URL));
        row("SQS", deployment.output("Sqs"));
        row("secrets", directory.resolve("secrets.json").toString());
        terminal.line("Try this in another terminal:  " + Installation.current().launcher() + " send coinland"
                + (directory.equals(DataDirectory.DEFAULT) ? "" : " --data " + directory));
    }

    private void row(String name, String value) {
        terminal.line("  %-10s %s".formatted(name, value));
    }
}
