// expect: livelock
// release: 8
// options: --livelocks
// A busy producer can keep another from the lock inside a queue for ever.

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

public class BargingInsideQueue {
    static volatile boolean done;

    public static void main(String[] args) throws Exception {
        BlockingQueue<Integer> queue = new LinkedBlockingQueue<>();
        new Thread(() -> done = queue.offer(2)).start();
        while (!done) {
            queue.offer(1);
            queue.poll();
        }
    }
}
