// expect: verified
// release: 21
// covered: plain

import java.util.concurrent.CountDownLatch;

// Virtual threads that hold no monitor give their carriers back.
public class UnpinnedCarriers {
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
            await(go);
        };
        Thread first = Thread.startVirtualThread(waiter);
        Thread second = Thread.startVirtualThread(waiter);
        Thread.startVirtualThread(go::countDown).join();
        first.join();
        second.join();
    }
}
