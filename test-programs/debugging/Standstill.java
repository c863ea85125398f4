// expect: deadlock
// Each thread waits for ever on another kind of thing, and all their names are long.
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.locks.ReentrantLock;

public class Standstill {
    static final ReentrantLock ledger = new ReentrantLock();
    static final CyclicBarrier meeting = new CyclicBarrier(2);
    static final BlockingQueue<String> orders = new ArrayBlockingQueue<>(1);
    static final CompletableFuture<String> reply = new CompletableFuture<>();
    static int hired;

    static Thread hire(Runnable work) {
        return new Thread(work, "order-fulfilment-scheduler-pool-1-thread-" + ++hired);
    }

    static void reconcileTheLedgerWithEveryOutstandingOrder() {
        ledger.lock();
    }

    public static void main(String[] args) throws Exception {
        Thread quitter = new Thread(ledger::lock, "quitter");
        quitter.start();
        quitter.join();
        ExecutorService pool = Executors.newFixedThreadPool(4, Standstill::hire);
        pool.execute(Standstill::reconcileTheLedgerWithEveryOutstandingOrder);
        pool.submit(() -> meeting.await());
        pool.submit(() -> reply.get());
        Future<String> order = pool.submit(() -> orders.take());
        order.get();
    }
}
