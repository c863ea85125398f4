// expect: verified
// release: 8
// The twin of ThreadedDownload. Its second state lies behind the moves of two like threads.

import heddle.StateMachine;
import java.util.concurrent.atomic.AtomicInteger;

public class CountedDownload {
    private final AtomicInteger parts = new AtomicInteger();

    void fetch() throws InterruptedException {
        Runnable fetchPart = parts::incrementAndGet;
        Thread first = new Thread(fetchPart);
        Thread second = new Thread(fetchPart);
        first.start();
        second.start();
        first.join();
        second.join();
    }

    public static void main(String[] args) {
        StateMachine.of("download", CountedDownload::new, it -> it.parts + " of 2")
                .states("0 of 2", "2 of 2")
                .event("fetch", CountedDownload::fetch)
                .transition("0 of 2", "fetch", "2 of 2")
                .mustReachAll()
                .check();
    }
}
