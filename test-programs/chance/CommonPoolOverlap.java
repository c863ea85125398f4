// expect: assertion
// release: 8
// needs: processors

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.atomic.AtomicInteger;

// Two tasks in the common pool can overlap.
public class CommonPoolOverlap {
    public static void main(String[] args) throws Exception {
        AtomicInteger count = new AtomicInteger();
        CountDownLatch done = new CountDownLatch(2);
        Runnable add = () -> {
            count.set(count.get() + 1);
            done.countDown();
        };
        ForkJoinPool.commonPool().execute(add);
        ForkJoinPool.commonPool().execute(add);
        done.await();
        assert count.get() == 2 : "lost update";
    }
}
