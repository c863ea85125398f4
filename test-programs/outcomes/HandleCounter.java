// expect: verified
// release: 11
// options: --outcomes
// outcome: 1 2
// outcome: 2 2
// Two threads first use a method handle and a variable handle at once; only the latter adds atomically.
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle;

public class HandleCounter {
    private volatile int split;
    private int atomic;

    private int addInTwoSteps(int amount) {
        return split += amount;
    }

    public static void main(String[] args) throws Exception {
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        MethodType type = MethodType.methodType(int.class, int.class);
        MethodHandle split = lookup.findVirtual(HandleCounter.class, "addInTwoSteps", type);
        VarHandle atomic = lookup.findVarHandle(HandleCounter.class, "atomic", int.class);
        HandleCounter counter = new HandleCounter();
        Runnable add = () -> {
            try {
                split.invoke(counter, 1);
            } catch (Throwable e) {
                throw new AssertionError(e);
            }
            atomic.getAndAdd(counter, 1);
        };
        Thread other = new Thread(add);
        other.start();
        add.run();
        other.join();
        System.out.println(counter.split + " " + counter.atomic);
    }
}
