// expect: verified
// release: 8
// options: --max-states 2000
// Reading a whole file is one step, so two threads that do it take few states.
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Paths;

public class TwoReaders {
    static void read() {
        try {
            assert Files.readAllBytes(Paths.get(System.getProperty("java.home"), "release")).length > 0;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static void main(String[] args) throws InterruptedException {
        Thread other = new Thread(TwoReaders::read);
        other.start();
        read();
        other.join();
    }
}
