// expect: assertion
// release: 8
// needs: none

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

// A thread can be overtaken between taking its stamp and queueing it.
public class StampsOutOfOrder {
    public static void main(String[] args) throws Exception {
        BlockingQueue<Long> stamps = new LinkedBlockingQueue<>();
        Thread other = new Thread(() -> stamps.add(System.nanoTime()));
        other.start();
        stamps.add(System.nanoTime());
        other.join();
        assert stamps.take() < stamps.take();
    }
}
