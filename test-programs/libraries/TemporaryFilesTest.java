// test: eachWritesItsOwnFile verified
// test: countsInAFile assertion
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TemporaryFilesTest {
    @TempDir Path folder;

    @Test
    void eachWritesItsOwnFile() throws Exception {
        Threads.together(() -> Files.writeString(folder.resolve("a"), "a"), () -> Files.writeString(folder.resolve("b"), "b"));
        assertEquals(2, folder.toFile().list().length);
    }

    @Test
    void countsInAFile() throws Exception {
        Path file = Files.writeString(folder.resolve("count"), "");
        Threads.twice(() -> Files.writeString(file, Files.readString(file) + "x"));
        assertEquals("xx", Files.readString(file));
    }
}
