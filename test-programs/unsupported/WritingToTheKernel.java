// expect: unsupported
// release: 8
// message: a change to /proc/
// What is written there is a command, which a copy of the file would not carry out.
import java.nio.file.Files;
import java.nio.file.Paths;

public class WritingToTheKernel {
    public static void main(String[] args) throws Exception {
        Files.write(Paths.get("/proc/self/comm"), new byte[] {'x'});
    }
}
