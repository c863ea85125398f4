// expect: verified
// release: 11
// A file bears the time of its last change, though nobody has read the clock before.
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.FutureTask;

public class TimesOfChange {
    public static void main(String[] args) throws Exception {
        Path first = Files.createFile(Path.of("first"));
        FutureTask<Object> other = new FutureTask<>(() -> {
            Thread.sleep(2000);
            return Files.createFile(Path.of("second"));
        });
        new Thread(other).start();
        long second = ((Path) other.get()).toFile().lastModified();
        assert second - Files.getLastModifiedTime(first).toMillis() == 2000;
        long age = System.currentTimeMillis() - second;
        assert age >= 0 && age <= 100;
    }
}
