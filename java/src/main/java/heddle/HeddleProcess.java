package heddle;

import static java.nio.charset.StandardCharsets.UTF_8;

import heddle.launcher.Command;
import heddle.launcher.HeddleException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Runs {@code heddle test} on one method. Heddle reads the annotation's attributes by itself. */
final class HeddleProcess {
    private static final List<Integer> EXIT_CODES_OF_VERDICTS = Arrays.asList(0, 1, 3, 4);

    private HeddleProcess() {}

    /** Returns a result for each invocation, and at least one. */
    static Result[] check(ExtensionContext method) {
        try (Command command = new Command(method.getConfigurationParameter("heddle.binary").orElse(null))) {
            return run(method, command);
        } catch (HeddleException failure) {
            throw new ExtensionConfigurationException(failure.getMessage(), failure.getCause());
        } catch (IOException failure) {
            throw new UncheckedIOException("cannot exchange files with Heddle", failure);
        }
    }

    private static Result[] run(ExtensionContext method, Command command) throws HeddleException, IOException {
        Path report = command.scratch().resolve("report.json");
        String id = method.getUniqueId();
        List<String> arguments = new ArrayList<>();
        arguments.add("test");
        arguments.add(method.getRequiredTestClass().getName() + "#" + method.getRequiredTestMethod().getName());
        arguments.add("--junit-method=" + id.substring(id.lastIndexOf("/[")));
        arguments.add("--json=" + report);
        arguments.addAll(ThisJvm.asOptions(method.getRequiredTestClass()));

        List<String> log = new ArrayList<>();
        int status = command.run(arguments, log::add);
        List<?> results = EXIT_CODES_OF_VERDICTS.contains(status) && Files.exists(report)
                ? (List<?>) ((Map<?, ?>) JsonReader.read(new String(Files.readAllBytes(report), UTF_8))).get("results")
                : new ArrayList<>();
        if (results.isEmpty()) {
            throw new IllegalStateException(
                    "Heddle gave no verdict (exit code " + status + "):\n" + String.join("\n", log));
        }
        return results.stream().map(result -> new Result((Map<?, ?>) result)).toArray(Result[]::new);
    }
}
