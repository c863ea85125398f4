package heddle.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** One run of the executable, with a private folder for the files that it reads and writes. */
public final class Command implements AutoCloseable {
    private static final int OLDEST_RELEASE_OF_HEDDLE = 17;
    private static final int MILLISECONDS_BETWEEN_LOOKS = 50;

    private final String executable;
    // Surefire talks to its fork over the standard streams, so the child must not inherit them.
    private final ProcessBuilder builder = new ProcessBuilder().redirectErrorStream(true);
    private final Path scratch;

    /** {@code named} is the value of {@code heddle.binary}, or null. */
    public Command(String named) throws HeddleException, IOException {
        executable = Executable.find(named);
        scratch = Files.createTempDirectory("heddle-").toAbsolutePath();
    }

    /** The home of this JVM, if Heddle can check programs on it. */
    public static Optional<String> ownJdk() {
        String release = System.getProperty("java.specification.version");
        boolean isNewEnough = !release.startsWith("1.") && Integer.parseInt(release) >= OLDEST_RELEASE_OF_HEDDLE;
        return Optional.of(System.getProperty("java.home")).filter(home -> isNewEnough);
    }

    public Path scratch() {
        return scratch;
    }

    /** An IDE may start a build with neither JAVA_HOME nor java on the PATH. */
    void setUpForBuild(Path directory) {
        builder.directory(directory.toFile());
        ownJdk().ifPresent(home -> builder.environment().put("JAVA_HOME", home));
    }

    /** Hands on each line as it is printed, and returns the exit code. */
    public int run(List<String> arguments, Consumer<String> output) throws HeddleException, IOException {
        Path file = Files.write(scratch.resolve("arguments"), String.join("\0", arguments).getBytes(UTF_8));
        Process process = start(file);
        Thread stopper = new Thread(process::destroyForcibly);
        Runtime.getRuntime().addShutdownHook(stopper);
        try {
            return await(process, output);
        } catch (InterruptedException interruption) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("interrupted before Heddle had a verdict", interruption);
        } finally {
            process.destroyForcibly();
            Runtime.getRuntime().removeShutdownHook(stopper);
        }
    }

    private Process start(Path arguments) throws HeddleException {
        try {
            return builder.command(executable, "--arguments-from", arguments.toString()).start();
        } catch (IOException failure) {
            throw new HeddleException("Cannot start the heddle program `" + executable + "`. " + Executable.WAY_OUT, failure);
        }
    }

    /** A blocked read would not notice the interrupt of a time limit or of a cancelled build. */
    private static int await(Process process, Consumer<String> output) throws IOException, InterruptedException {
        try (BufferedReader lines = new BufferedReader(new InputStreamReader(process.getInputStream(), UTF_8))) {
            boolean hasEnded;
            do {
                hasEnded = process.waitFor(MILLISECONDS_BETWEEN_LOOKS, MILLISECONDS);
                while (lines.ready()) {
                    output.accept(lines.readLine());
                }
            } while (!hasEnded);
            return process.exitValue();
        }
    }

    @Override
    public void close() throws IOException {
        try (Stream<Path> files = Files.walk(scratch)) {
            files.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
        }
    }
}
