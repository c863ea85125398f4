// expect: property
// release: 8
// Without an argument, neither predicate is ever true. With one, both are, after a thread has failed.
import heddle.Verify;

public class Unreached {
    static volatile int level;

    public static void main(String[] args) throws InterruptedException {
        Verify.reachable("low", () -> level == 1);
        Verify.reachable("high", () -> level == 2);
        if (args.length > 0) {
            Thread worker = new Thread(() -> {
                throw new IllegalStateException(args[0]);
            });
            worker.start();
            worker.join();
            level = 1;
            level = 2;
        }
    }
}
