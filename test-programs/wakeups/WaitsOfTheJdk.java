// expect: verified
// release: 8
// covered: plain

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

// The JDK waits in loops, so its waits give no occasion.
public class WaitsOfTheJdk {
    public static void main(String[] args) throws Exception {
        BlockingQueue<Integer> queue = new LinkedBlockingQueue<>();
        Thread other = new Thread(() -> queue.add(1));
        other.start();
        assert queue.take() == 1;
        other.join();
    }
}
