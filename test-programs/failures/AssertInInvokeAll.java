// expect: assertion
// release: 8
// `invokeAll` waits for each Future, and tells nobody what it holds.

import java.util.Arrays;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;

public class AssertInInvokeAll {
    static final AtomicInteger inside = new AtomicInteger();

    static void enter() {
        assert inside.incrementAndGet() == 1 : "two inside";
        inside.decrementAndGet();
    }

    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(2);
        Callable<Object> task = Executors.callable(AssertInInvokeAll::enter);
        pool.invokeAll(Arrays.asList(task, task));
        pool.shutdown();
    }
}
