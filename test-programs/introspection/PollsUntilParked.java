// expect: verified
// release: 11
// The repair of AssumesItHasParked. It sees the frames of the real wait, and not those of a model.
import java.util.concurrent.*;

public class PollsUntilParked {
    public static void main(String[] args) throws Exception {
        CountDownLatch gate = new CountDownLatch(1);
        Thread waiter = new Thread(new FutureTask<>(() -> {
            gate.await();
            return null;
        }));
        waiter.start();
        while (!isParked(waiter)) {
            Thread.yield();
        }
        gate.countDown();
    }

    static boolean isParked(Thread thread) {
        StackTraceElement[] stack = thread.getStackTrace();
        return stack.length > 0 && stack[0].getMethodName().equals("park");
    }
}
