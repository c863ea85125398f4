// expect: property
// message: the protocol `read* close` of StringReader is unfinished at the end: expected read or close

import heddle.Protocol;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;

// A reader of the JDK is left open if the request has been cancelled.
public class UnclosedOnFailure {
    static volatile boolean isCancelled;

    public static void main(String[] args) throws IOException {
        Protocol.ofEvery(Reader.class, "read* close");
        new Thread(() -> isCancelled = true).start();
        Reader reader = new StringReader("ab");
        reader.read();
        if (isCancelled) {
            return;
        }
        reader.read();
        reader.close();
    }
}
