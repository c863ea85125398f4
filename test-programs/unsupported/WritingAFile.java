// expect: unsupported
// release: 8
// message: writing the file
// Writing a file would change the host.
import java.nio.file.Files;
import java.nio.file.Paths;

public class WritingAFile {
    public static void main(String[] args) throws Exception {
        Files.write(Paths.get("no-such-folder", "result.txt"), new byte[] {1});
    }
}
