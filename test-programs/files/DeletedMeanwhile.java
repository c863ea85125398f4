// expect: exception
// message: NoSuchFileException
// release: 11
// The file can go between the check and the read.
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.FutureTask;

public class DeletedMeanwhile {
    public static void main(String[] args) throws Exception {
        Path file = Files.writeString(Files.createTempFile("settings", null), "old");
        FutureTask<Object> other = new FutureTask<>(() -> Files.deleteIfExists(file));
        new Thread(other).start();
        if (Files.exists(file)) {
            Files.readString(file);
        }
    }
}
