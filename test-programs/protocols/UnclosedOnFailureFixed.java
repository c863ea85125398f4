// expect: verified

import heddle.Protocol;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;

// The reader is closed on each way out.
public class UnclosedOnFailureFixed {
    static volatile boolean isCancelled;

    public static void main(String[] args) throws IOException {
        Protocol.ofEvery(Reader.class, "read* close");
        new Thread(() -> isCancelled = true).start();
        try (Reader reader = new StringReader("ab")) {
            reader.read();
            if (!isCancelled) {
                reader.read();
            }
        }
    }
}
