package heddle.launcher;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Optional;
import java.util.Set;

/** A folder in which no other user can put a program. The superuser could change the jar itself, and is trusted. */
final class PrivateFolder {
    static final Set<PosixFilePermission> OWNER_ONLY = PosixFilePermissions.fromString("rwx------");

    private static final int OTHERS_WRITE = 022;
    private static final int STICKY = 01000;

    private final Path path;
    private final int user;
    private final boolean isTemporary;

    private PrivateFolder(Path path, boolean isTemporary) throws IOException {
        this.path = path.toRealPath();
        this.isTemporary = isTemporary;
        // Java 8 has no other way to ask for the user's id.
        Path probe = createFile();
        user = attribute(probe, "uid");
        Files.delete(probe);
    }

    /** One in Heddle's cache, or else one that lasts as long as this JVM. */
    static PrivateFolder forExecutables() throws IOException {
        Optional<PrivateFolder> lasting = cache().flatMap(cache -> lasting(cache.resolve("bin")));
        if (lasting.isPresent()) {
            return lasting.get();
        }
        Path temporary = Files.createTempDirectory("heddle-");
        temporary.toFile().deleteOnExit();
        return new PrivateFolder(temporary, true);
    }

    Path resolve(String name) {
        Path file = path.resolve(name);
        if (isTemporary) {
            file.toFile().deleteOnExit();
        }
        return file;
    }

    Path createFile() throws IOException {
        return Files.createTempFile(path, "part-", "");
    }

    /** Whoever can write in a folder above can replace all below it, unless that folder is sticky. */
    boolean trusts(Path file) throws IOException {
        for (Path place = file; place != null; place = place.getParent()) {
            int owner = attribute(place, "uid");
            int mode = attribute(place, "mode");
            boolean isGuarded = (mode & OTHERS_WRITE) == 0 || place != file && (mode & STICKY) != 0;
            if (!isGuarded || owner != user && owner != 0) {
                return false;
            }
        }
        return true;
    }

    private static Optional<PrivateFolder> lasting(Path path) {
        try {
            Files.createDirectories(path, PosixFilePermissions.asFileAttribute(OWNER_ONLY));
            PrivateFolder folder = new PrivateFolder(path, false);
            if (!folder.trusts(folder.path)) {
                return Optional.empty();
            }
            // A file that is being written has whatever mode the umask allows.
            Files.setPosixFilePermissions(folder.path, OWNER_ONLY);
            return Optional.of(folder);
        } catch (IOException unwritable) {
            return Optional.empty();
        }
    }

    /** Where {@code project/src/boot_cache.rs} has it. */
    private static Optional<Path> cache() {
        if (!System.getenv().getOrDefault("HEDDLE_NO_CACHE", "").matches("0?")) {
            return Optional.empty();
        }
        Optional<Path> given = variable("HEDDLE_CACHE_DIR");
        Optional<Path> home = variable("HOME").filter(Files::isDirectory);
        Optional<Path> xdg = variable("XDG_CACHE_HOME").filter(Path::isAbsolute);
        Optional<Path> caches = System.getProperty("os.name").startsWith("Mac")
                ? home.map(it -> it.resolve("Library/Caches"))
                : xdg.isPresent() ? xdg : home.map(it -> it.resolve(".cache"));
        return given.isPresent() ? given : caches.map(it -> it.resolve("heddle"));
    }

    private static Optional<Path> variable(String name) {
        return Optional.ofNullable(System.getenv(name)).filter(it -> !it.isEmpty()).map(Paths::get);
    }

    private static int attribute(Path file, String name) throws IOException {
        return (Integer) Files.getAttribute(file, "unix:" + name, LinkOption.NOFOLLOW_LINKS);
    }
}
