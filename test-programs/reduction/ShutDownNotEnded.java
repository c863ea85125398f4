// expect: verified
// options: --outcomes
// outcome: false
// outcome: true
import java.util.concurrent.*;

/** Even a pool that has no worker is shut down before it has ended. */
public class ShutDownNotEnded {
    public static void main(String[] args) {
        ExecutorService pool = Executors.newFixedThreadPool(1);
        new Thread(pool::shutdown).start();
        System.out.println(pool.isShutdown() && !pool.isTerminated());
    }
}
