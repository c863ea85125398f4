// expect: deadlock
// release: 8
// message: main waits for the CompletableFuture `desk.reply` that no thread will complete; Thread-0 waits for the CountDownLatch `desk.open` to reach zero; Thread-1 waits for a permit of the Semaphore `desk.seats`; Thread-2 waits for the other parties of the Phaser `desk.rounds`; Thread-3 waits for the other parties of the CyclicBarrier `desk.meeting`; Thread-4 waits for the Future `desk.report` that no thread will complete; Thread-5 waits for a signal on the Condition `desk.changed`; Thread-6 waits for a thread to take from the queue `desk.hatch`
// The report names each wait in the program's own terms.

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Phaser;
import java.util.concurrent.Semaphore;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

public class EveryKindOfWait {
    static class Desk {
        final CompletableFuture<String> reply = new CompletableFuture<>();
        final CountDownLatch open = new CountDownLatch(1);
        final Semaphore seats = new Semaphore(0);
        final Phaser rounds = new Phaser(2);
        final CyclicBarrier meeting = new CyclicBarrier(2);
        final Future<String> report = new FutureTask<>(() -> "never run");
        final Lock lock = new ReentrantLock();
        final Condition changed = lock.newCondition();
        final BlockingQueue<String> hatch = new SynchronousQueue<>();
    }

    interface Wait {
        void run() throws Exception;
    }

    static Desk desk = new Desk();

    static void start(Wait wait) throws InterruptedException {
        new Thread(() -> {
            try {
                wait.run();
            } catch (Exception e) {
                throw new IllegalStateException(e);
            }
        }).start();
        Thread.sleep(1000);
    }

    public static void main(String[] args) throws Exception {
        start(desk.open::await);
        start(desk.seats::acquire);
        start(desk.rounds::arriveAndAwaitAdvance);
        start(desk.meeting::await);
        start(desk.report::get);
        start(() -> {
            desk.lock.lock();
            desk.changed.await();
        });
        start(() -> desk.hatch.put("parcel"));
        desk.reply.join();
    }
}
