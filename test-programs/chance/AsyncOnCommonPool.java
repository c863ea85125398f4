// expect: assertion
// release: 8
// until: 24
// needs: processors

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;

// With more than two processors, an asynchronous stage runs in the common pool.
public class AsyncOnCommonPool {
    public static void main(String[] args) throws Exception {
        CountDownLatch done = new CountDownLatch(1);
        String[] name = new String[1];
        CompletableFuture.runAsync(() -> {
            name[0] = Thread.currentThread().getName();
            done.countDown();
        });
        done.await();
        assert !name[0].contains("commonPool") : name[0];
    }
}
