// expect: livelock
// release: 8
// needs: reordering

import java.util.ArrayList;
import java.util.List;

// Only the thread-safe classes of the JDK are trusted.
public class StopFlagInTheJdk {
    public static void main(String[] args) throws Exception {
        List<String> inbox = new ArrayList<>();
        Thread worker = new Thread(() -> {
            while (inbox.isEmpty()) {}
        });
        worker.start();
        inbox.add("stop");
        worker.join();
    }
}
