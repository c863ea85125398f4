package heddle.launcher;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * What the Maven goal and the Gradle task share. Each describes its module from inside the build, so
 * that {@code heddle test} starts no second build and takes no lock.
 */
public final class ModuleCheck {
    private static final int NO_TESTS = 5;

    private final List<String> arguments = new ArrayList<>(Arrays.asList("test"));
    private String noMatch;

    /** Writes what {@code project/src/build_tool/module.rs} reads. */
    public interface Description {
        void writeTo(Path folder) throws IOException;
    }

    /** Whether {@code heddle test} has started this build, only to have the tests compiled and described. */
    public static boolean isStartedByHeddle() {
        return System.getenv("HEDDLE_DESCRIPTIONS") != null;
    }

    public void addSelectors(List<String> selectors) {
        selectors.stream().map(String::trim).filter(it -> !it.isEmpty()).forEach(arguments::add);
    }

    /** A text may hold several options. A value lasts up to the next option, so it needs no quotes. */
    public void addOptions(String text) {
        for (String option : text.trim().split("\\s+(?=--|-D)")) {
            if (!option.isEmpty()) {
                arguments.add(option.replaceFirst("^(--[\\w-]+)\\s+", "$1="));
            }
        }
    }

    /** Without this, a module that has no selected test passes. */
    public void requireMatch(String selectors, String wayOut) {
        noMatch = "No test of this module matches " + selectors + ". " + wayOut;
    }

    /** Prints the report, and returns why the tests have not passed, if they have not. */
    public Optional<String> run(String binary, Path directory, Description description) throws HeddleException {
        try (Command command = new Command(binary)) {
            Path folder = Files.createDirectory(command.scratch().resolve("modules"));
            description.writeTo(folder);
            List<String> words = new ArrayList<>(arguments);
            words.add(1, "--described=" + folder);
            command.setUpForBuild(directory);
            // Both tools hide their loggers' lines in a quiet build, and the report must be seen.
            return failureOf(command.run(words, System.out::println), directory);
        } catch (IOException failure) {
            throw new HeddleException("Cannot exchange files with Heddle: " + failure, failure);
        }
    }

    private Optional<String> failureOf(int exitCode, Path directory) throws HeddleException {
        switch (exitCode) {
            case 0:
                return Optional.empty();
            case 1:
                return Optional.of("Heddle has found a violation. Its report is above, with paths from " + directory);
            case 3:
                return Optional.of("Heddle's search is incomplete. Give it more with --max-time, or let it pass with"
                        + " --allow-incomplete, among the plugin's options or in heddle.toml.");
            case 4:
                return Optional.of("A test needs something that Heddle does not model. The report above names it.");
            case NO_TESTS:
                if (noMatch != null) {
                    throw new HeddleException(noMatch);
                }
                System.out.println("Heddle has no test to check in this module.");
                return Optional.empty();
            default:
                throw new HeddleException("Heddle gave no verdict (exit code " + exitCode + "). The cause is above.");
        }
    }
}
