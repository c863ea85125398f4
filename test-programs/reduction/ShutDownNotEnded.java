// expect: verified
// options: --outcomes
// outcome: false false
// outcome: false true
// outcome: true false
// outcome: true true
import java.util.concurrent.*;

/** Even a pool that has no worker is shut down before it has ended. */
public class ShutDownNotEnded {
    static boolean isSeenBetween(ExecutorService pool) {
        new Thread(pool::shutdown).start();
        return pool.isShutdown() && !pool.isTerminated();
    }

    public static void main(String[] args) {
        ExecutorService plain = Executors.newFixedThreadPool(1), stealing = new ForkJoinPool(1);
        System.out.println(isSeenBetween(plain) + " " + isSeenBetween(stealing));
    }
}
