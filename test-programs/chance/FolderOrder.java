// expect: assertion
// release: 8
// needs: arbitrary

import java.nio.file.Files;
import java.nio.file.Path;

// A folder is not listed by name.
public class FolderOrder {
    public static void main(String[] args) throws Exception {
        Path folder = Files.createTempDirectory("scripts");
        Files.createFile(folder.resolve("1.sql"));
        Files.createFile(folder.resolve("2.sql"));
        assert folder.toFile().list()[0].equals("1.sql");
    }
}
