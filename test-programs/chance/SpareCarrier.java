// expect: verified
// release: 21
// options: --processors 3

import java.util.concurrent.CountDownLatch;

// Two pinned threads leave a third carrier free.
public class SpareCarrier {
    static void await(CountDownLatch latch) {
        try {
            latch.await();
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    public static void main(String[] args) throws Exception {
        CountDownLatch go = new CountDownLatch(1);
        Runnable waiter = () -> {
            synchronized (new Object()) {
                await(go);
            }
        };
        Thread first = Thread.startVirtualThread(waiter);
        Thread second = Thread.startVirtualThread(waiter);
        Thread.startVirtualThread(go::countDown).join();
        first.join();
        second.join();
    }
}
