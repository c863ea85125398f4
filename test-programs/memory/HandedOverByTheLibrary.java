// expect: verified
// release: 8
// covered: plain
// races: none

import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.ReentrantLock;

// Each of these orders the data, though a sleep makes it look as if it had to.
public class HandedOverByTheLibrary {
    static int data;

    static void sleep(long millis) {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    interface Step {
        void run() throws Exception;
    }

    static void hand(Runnable give, Step take) throws Exception {
        int wanted = data + 1;
        Thread giver = new Thread(() -> {
            data++;
            give.run();
            sleep(9000);
        });
        giver.start();
        sleep(2000);
        take.run();
        assert data == wanted;
        giver.join();
    }

    public static void main(String[] args) throws Exception {
        CountDownLatch latch = new CountDownLatch(1);
        hand(latch::countDown, latch::await);
        Semaphore permits = new Semaphore(0);
        hand(permits::release, permits::acquire);
        BlockingQueue<String> queue = new LinkedBlockingQueue<>();
        hand(() -> queue.add("x"), queue::take);
        CompletableFuture<String> promise = new CompletableFuture<>();
        hand(() -> promise.complete("x"), promise::get);
        Map<String, String> map = new ConcurrentHashMap<>();
        hand(() -> map.put("x", "x"), () -> map.get("x"));
        ReentrantLock lock = new ReentrantLock();
        Runnable pass = () -> {
            lock.lock();
            lock.unlock();
        };
        hand(pass, pass::run);
    }
}
