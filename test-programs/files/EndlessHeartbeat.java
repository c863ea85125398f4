// expect: verified
// options: --max-states 2000
// release: 11
// Times that nobody reads, and files that are gone, leave no mark: the loop has few states.
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.FutureTask;

public class EndlessHeartbeat {
    public static void main(String[] args) throws Exception {
        FutureTask<Object> other = new FutureTask<>(() -> {
            while (true) {
                Files.move(Files.writeString(Path.of("draft"), "alive"), Path.of("beat"));
                Thread.sleep(1000);
                Files.delete(Path.of("beat"));
            }
        });
        new Thread(other).start();
        other.get();
    }
}
