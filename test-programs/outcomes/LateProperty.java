// expect: verified
// release: 8
// options: --outcomes
// outcome: 1
// outcome: 3
// A class of the JDK that is first used late reads the property that is set by then.
import java.util.concurrent.ForkJoinPool;

public class LateProperty {
    public static void main(String[] args) throws Exception {
        String key = "java.util.concurrent.ForkJoinPool.common.parallelism";
        new Thread(() -> System.setProperty(key, "3")).start();
        System.out.println(ForkJoinPool.getCommonPoolParallelism());
    }
}
