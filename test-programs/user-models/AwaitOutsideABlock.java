// expect: assertion
// Outside an atomic block, another thread can come between the wait and what follows.
import heddle.Verify;
import java.util.concurrent.atomic.AtomicInteger;

public class AwaitOutsideABlock {
    public static void main(String[] args) {
        AtomicInteger permits = new AtomicInteger(1);
        Runnable user = () -> {
            Verify.await(() -> permits.get() > 0);
            assert permits.decrementAndGet() == 0;
            permits.incrementAndGet();
        };
        new Thread(user).start();
        user.run();
    }
}
