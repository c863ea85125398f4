// expect: verified
// release: 8
import java.util.concurrent.*;

/** The first wait runs the JDK's own code, and the model takes over the lock as that has left it. */
public class TimedOutBeforeThreads {
    public static void main(String[] args) throws InterruptedException {
        BlockingQueue<String> queue = new ArrayBlockingQueue<>(1);
        assert queue.poll(10, TimeUnit.MILLISECONDS) == null;
        new Thread(() -> queue.add("item")).start();
        assert queue.take().equals("item");
    }
}
