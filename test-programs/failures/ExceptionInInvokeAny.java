// expect: verified
// release: 8
// `invokeAny` expects some of its tasks to fail.

import java.util.Arrays;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

public class ExceptionInInvokeAny {
    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newSingleThreadExecutor();
        Callable<Integer> good = () -> 1;
        Callable<Integer> bad = () -> Integer.parseInt("none");
        pool.invokeAny(Arrays.asList(good, bad));
        pool.shutdown();
    }
}
