// expect: exception
// options: --timeouts any
import java.util.concurrent.*;

public class TimedWait {
    static final BlockingQueue<String> replies = new LinkedBlockingQueue<>();

    public static void main(String[] args) throws InterruptedException {
        new Thread(() -> replies.add("pong")).start();
        if (replies.poll(5, TimeUnit.SECONDS) == null) {
            throw new IllegalStateException("no reply", new TimeoutException("5 s"));
        }
    }
}
