// expect: verified
// release: 11
// options: --outcomes --max-states 2000
// outcome: ab
// outcome: ba
// Opening, writing and closing a channel take few steps.
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.FutureTask;

public class TwoWriters {
    static Object append(String text) throws Exception {
        try (Writer writer = Files.newBufferedWriter(Path.of("log"), CREATE, APPEND)) {
            return writer.append(text);
        }
    }

    public static void main(String[] args) throws Exception {
        FutureTask<Object> other = new FutureTask<>(() -> append("a"));
        new Thread(other).start();
        append("b");
        other.get();
        System.out.println(Files.readString(Path.of("log")));
    }
}
