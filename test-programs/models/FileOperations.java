// expect: verified
// Files and their channels.

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;

class FileOperations extends Scenarios {
    static final Path OWN = Path.of("scenario.txt");
    /** The test makes this file on the host. */
    static final Path HOSTS = Path.of(System.getProperty("java.class.path") + ".txt");

    static int firstByte(Path file) throws Exception {
        try (var input = Files.newInputStream(file)) {
            return input.read();
        }
    }

    // scenario: 200 states, sampled for 1 outcome
    static Object read() throws Exception {
        Party other = call(() -> Files.exists(OWN));
        return all(firstByte(HOSTS), other.result());
    }

    // scenario: 150 states, sampled for 2 outcomes
    static Object created() throws Exception {
        Party other = call(() -> Files.exists(OWN));
        Files.createFile(OWN);
        return other.result();
    }

    // scenario: 200 states, sampled for 2 outcomes
    static Object hostsChanged() throws Exception {
        long size = Files.size(HOSTS);
        Party other = call(() -> Files.size(HOSTS) - size);
        Files.write(HOSTS, new byte[1], APPEND);
        return other.result();
    }

    // scenario: 800 states, sampled for 3 outcomes
    static Object closedWhileWriting() throws Exception {
        FileChannel channel = FileChannel.open(OWN, CREATE, WRITE);
        Party other = call(() -> channel.write(ByteBuffer.allocate(1)));
        channel.close();
        return other.result();
    }
}
