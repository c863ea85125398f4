// expect: verified
// outcome: [old]
// outcome: [new]
// release: 11
// options: --outcomes
// A rename replaces a file at once.
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.concurrent.FutureTask;

public class WriteThenRename {
    public static void main(String[] args) throws Exception {
        Path file = Files.writeString(Files.createTempFile("settings", null), "old");
        FutureTask<Object> other = new FutureTask<>(() -> {
            Path draft = Files.writeString(Files.createTempFile("draft", null), "new");
            return Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        });
        new Thread(other).start();
        System.out.println("[" + Files.readString(file) + "]");
        other.get();
    }
}
