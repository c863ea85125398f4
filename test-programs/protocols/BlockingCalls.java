// expect: verified

import heddle.Protocol;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

// A call that blocks counts once, whether a model or the real code runs it.
public class BlockingCalls {
    static final Lock lock = Protocol.perThread(new ReentrantLock(), "(lock unlock)*");

    static void work() {
        lock.lock();
        lock.unlock();
    }

    public static void main(String[] args) throws InterruptedException {
        CountDownLatch done = Protocol.of(new CountDownLatch(1), "await countDown | countDown await");
        Thread worker = new Thread(() -> {
            work();
            done.countDown();
        });
        Protocol.of(worker, "start join").start();
        work();
        done.await();
        worker.join();
    }
}
