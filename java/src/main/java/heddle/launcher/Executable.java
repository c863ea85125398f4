package heddle.launcher;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the program: one that the user names, or else the one in this jar, or else an installed one. */
final class Executable {
    static final String WAY_OUT = "Install it with `cargo install --locked --path cli` in a clone of"
            + " Heddle's repository, and put it on the PATH. Or give its path in the environment variable HEDDLE,"
            + " or in the system property heddle.binary.";

    private static Path unpacked;

    private Executable() {}

    static String find(String named) throws HeddleException {
        String given = named == null || named.isEmpty() ? System.getenv().getOrDefault("HEDDLE", "") : named;
        if (!given.isEmpty()) {
            // The program may run in another folder.
            return given.contains(File.separator) ? new File(given).getAbsolutePath() : given;
        }
        String platform = platform();
        URL bundled = Executable.class.getResource("/META-INF/heddle/" + platform + "/heddle");
        if (bundled != null) {
            return unpackOnce(bundled).toString();
        }
        String wayOut = platform.startsWith("windows")
                ? "Heddle does not run on Windows, so run the build in WSL, with a JDK for Linux."
                : WAY_OUT;
        return installed()
                .orElseThrow(() -> new HeddleException(
                        "Heddle's jar has no executable for " + platform + ", and none is installed. " + wayOut))
                .toAbsolutePath()
                .toString();
    }

    /** As {@code scripts/release} has it from {@code uname}. */
    private static String platform() {
        String system = System.getProperty("os.name").toLowerCase(Locale.ROOT).split(" ")[0];
        String processor = System.getProperty("os.arch").replace("amd64", "x86_64");
        return system.equals("mac") ? "darwin-" + processor.replace("aarch64", "arm64") : system + "-" + processor;
    }

    /** Gradle's daemon may outlive the file. */
    private static synchronized Path unpackOnce(URL bundled) throws HeddleException {
        try {
            if (unpacked == null || !Files.isExecutable(unpacked)) {
                unpacked = Unpacker.unpack(bundled);
            }
            return unpacked;
        } catch (IOException failure) {
            throw new HeddleException("Cannot use the executable in Heddle's jar: " + failure.getMessage()
                    + "\nIf the folder is full or forbids programs, name another in HEDDLE_CACHE_DIR."
                    + " If the executable does not fit this system, you need a build of your own. " + WAY_OUT, failure);
        }
    }

    private static Optional<Path> installed() {
        Stream<String> path = Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator));
        // An IDE often lacks the PATH of the user's shell.
        String cargo = Paths.get(System.getProperty("user.home"), ".cargo", "bin").toString();
        return Stream.concat(path, Stream.of(cargo))
                .map(folder -> new File(folder, "heddle"))
                .filter(file -> file.isFile() && file.canExecute())
                .map(File::toPath)
                .findFirst();
    }
}
