package heddle.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.stream.Collectors;
import java.util.zip.CRC32;

/** Copies the executable out of the jar. Any number of builds may do so at the same time. */
final class Unpacker {
    private Unpacker() {}

    static Path unpack(URL bundled) throws IOException {
        long checksum = checksum(bundled);
        PrivateFolder folder = PrivateFolder.forExecutables();
        Path file = folder.resolve(String.format("heddle-%08x", checksum));
        if (Files.isExecutable(file) && folder.trusts(file) && checksum(file.toUri().toURL()) == checksum) {
            return file;
        }
        Path part = folder.createFile();
        try (InputStream bytes = bundled.openStream()) {
            Files.copy(bytes, part, StandardCopyOption.REPLACE_EXISTING);
            Files.setPosixFilePermissions(part, PrivateFolder.OWNER_ONLY);
            requireThatItRuns(part);
            return Files.move(part, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(part);
        }
    }

    /** It tells builds apart and shows damage. What keeps other users out is the folder. */
    private static long checksum(URL file) throws IOException {
        CRC32 sum = new CRC32();
        byte[] buffer = new byte[1 << 16];
        try (InputStream bytes = file.openStream()) {
            for (int count; (count = bytes.read(buffer)) >= 0; ) {
                sum.update(buffer, 0, count);
            }
        }
        return sum.getValue();
    }

    /** With a C library that is too old it exits with 1, which would later pass for a violation. */
    private static void requireThatItRuns(Path file) throws IOException {
        Process process = new ProcessBuilder(file.toString(), "--version").redirectErrorStream(true).start();
        try (BufferedReader lines = new BufferedReader(new InputStreamReader(process.getInputStream(), UTF_8))) {
            String answer = lines.lines().collect(Collectors.joining("\n"));
            if (!answer.startsWith("heddle ")) {
                throw new IOException("it does not run here: " + answer);
            }
        }
    }
}
