package heddle;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Runs {@code heddle test} on one method. Heddle reads the annotation's attributes by itself. */
final class HeddleProcess {
    private static final String HOW_TO_INSTALL = "Install it with `cargo install --locked --path cli` in a clone of"
            + " Heddle's repository, and put it on the PATH. Or give its path in the environment variable HEDDLE,"
            + " or in the system property heddle.binary.";
    private static final List<Integer> EXIT_CODES_OF_VERDICTS = Arrays.asList(0, 1, 3, 4);

    private HeddleProcess() {}

    /** Returns a result for each invocation, and at least one. */
    static Result[] check(ExtensionContext method) {
        try {
            Path folder = Files.createTempDirectory("heddle-");
            try {
                return run(method, folder);
            } finally {
                for (File file : folder.toFile().listFiles()) {
                    Files.delete(file.toPath());
                }
                Files.delete(folder);
            }
        } catch (IOException failure) {
            throw new UncheckedIOException("cannot exchange files with Heddle", failure);
        }
    }

    private static Result[] run(ExtensionContext method, Path folder) throws IOException {
        Path report = folder.resolve("report.json");
        Path log = folder.resolve("log");
        String id = method.getUniqueId();
        List<String> arguments = new ArrayList<>();
        arguments.add("test");
        arguments.add(method.getRequiredTestClass().getName() + "#" + method.getRequiredTestMethod().getName());
        arguments.add("--junit-method=" + id.substring(id.lastIndexOf("/[")));
        arguments.add("--json=" + report);
        arguments.addAll(ThisJvm.asOptions(method.getRequiredTestClass()));
        Path file = Files.write(folder.resolve("arguments"), String.join("\0", arguments).getBytes(UTF_8));

        // Surefire talks to its fork over the standard streams, so the child must not inherit them.
        int status = await(start(new ProcessBuilder(binary(method), "--arguments-from", file.toString())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())));
        List<?> results = EXIT_CODES_OF_VERDICTS.contains(status) && Files.exists(report)
                ? (List<?>) ((Map<?, ?>) JsonReader.read(text(report))).get("results")
                : new ArrayList<>();
        if (results.isEmpty()) {
            throw new IllegalStateException("Heddle gave no verdict (exit code " + status + "):\n" + text(log));
        }
        return results.stream().map(result -> new Result((Map<?, ?>) result)).toArray(Result[]::new);
    }

    private static String binary(ExtensionContext context) {
        Optional<String> named = context.getConfigurationParameter("heddle.binary").filter(it -> !it.isEmpty());
        String variable = System.getenv().getOrDefault("HEDDLE", "");
        if (named.isPresent() || !variable.isEmpty()) {
            return named.orElse(variable);
        }
        // An IDE often lacks the PATH of the user's shell.
        Path installed = Paths.get(System.getProperty("user.home"), ".cargo", "bin", "heddle");
        String[] path = System.getenv().getOrDefault("PATH", "").split(File.pathSeparator);
        boolean isOnPath = Arrays.stream(path).anyMatch(folder -> new File(folder, "heddle").isFile());
        return !isOnPath && Files.isExecutable(installed) ? installed.toString() : "heddle";
    }

    private static Process start(ProcessBuilder command) {
        try {
            return command.start();
        } catch (IOException failure) {
            String message = "@ModelCheck needs the heddle program, and cannot start `" + command.command().get(0);
            throw new ExtensionConfigurationException(message + "`. " + HOW_TO_INSTALL, failure);
        }
    }

    private static int await(Process process) {
        Thread stopper = new Thread(process::destroyForcibly);
        Runtime.getRuntime().addShutdownHook(stopper);
        try {
            return process.waitFor();
        } catch (InterruptedException interruption) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("interrupted before Heddle had a verdict", interruption);
        } finally {
            process.destroyForcibly();
            Runtime.getRuntime().removeShutdownHook(stopper);
        }
    }

    private static String text(Path file) throws IOException {
        return new String(Files.readAllBytes(file), UTF_8);
    }
}
