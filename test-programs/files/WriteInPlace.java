// expect: verified
// outcome: [old]
// outcome: []
// outcome: [new]
// release: 11
// options: --outcomes
// A reader can come between the emptying of a file and the write.
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.FutureTask;

public class WriteInPlace {
    public static void main(String[] args) throws Exception {
        Path file = Files.writeString(Files.createTempFile("settings", null), "old");
        FutureTask<Object> other = new FutureTask<>(() -> Files.writeString(file, "new"));
        new Thread(other).start();
        System.out.println("[" + Files.readString(file) + "]");
        other.get();
    }
}
