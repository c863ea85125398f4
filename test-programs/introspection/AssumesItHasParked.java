// expect: assertion
// release: 11
// A thread that has been started need not have come to its wait.
import java.util.concurrent.*;

public class AssumesItHasParked {
    public static void main(String[] args) throws Exception {
        CountDownLatch gate = new CountDownLatch(1);
        Thread waiter = new Thread(new FutureTask<>(() -> {
            gate.await();
            return null;
        }));
        waiter.start();
        assert isParked(waiter);
        gate.countDown();
    }

    static boolean isParked(Thread thread) {
        StackTraceElement[] stack = thread.getStackTrace();
        return stack.length > 0 && stack[0].getMethodName().equals("park");
    }
}
