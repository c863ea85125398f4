// expect: verified
// release: 8

import java.util.concurrent.ForkJoinPool;

// More processors do not change a common pool whose size the program has set.
public class PresetCommonPool {
    public static void main(String[] args) {
        System.setProperty("java.util.concurrent.ForkJoinPool.common.parallelism", "1");
        assert ForkJoinPool.getCommonPoolParallelism() == 1;
    }
}
