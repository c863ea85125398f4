// expect: deadlock
// release: 21
// until: 23
// needs: none

import java.util.concurrent.CountDownLatch;

// Virtual threads that wait inside synchronized pin both carriers.
public class PinnedCarriers {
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
