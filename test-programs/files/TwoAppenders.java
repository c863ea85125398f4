// expect: verified
// outcome: abc
// outcome: acb
// outcome: cab
// release: 11
// options: --outcomes
// No append is lost, and each execution starts from an empty file.
import java.io.FileOutputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.FutureTask;

public class TwoAppenders {
    static Object append(String text) throws Exception {
        try (OutputStream out = new FileOutputStream("log", true)) {
            for (byte letter : text.getBytes()) {
                out.write(letter);
            }
        }
        return text;
    }

    public static void main(String[] args) throws Exception {
        FutureTask<Object> other = new FutureTask<>(() -> append("ab"));
        new Thread(other).start();
        append("c");
        other.get();
        System.out.println(Files.readString(Path.of("log")));
    }
}
