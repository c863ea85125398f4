// expect: verified
// release: 17
// Each argument names one way to misuse the API, or a property for `heddle run` to monitor.
import heddle.Verify;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

public class Misuses {
    static final Object LOCK = new Object();
    static final List<Integer> LIST = new ArrayList<>();
    static final AtomicInteger COUNTER = new AtomicInteger();
    static int count;

    static int lockedCount() {
        synchronized (LOCK) {
            return count;
        }
    }

    public static void main(String[] args) throws InterruptedException {
        Verify.proposition("one", () -> count == 1);
        switch (args.length == 0 ? "" : args[0]) {
            case "range" -> Verify.anyInt(3, 2);
            case "values" -> Verify.anyOf();
            case "formula" -> Verify.ltl(args[1]);
            case "name" -> Verify.proposition("two words", () -> true);
            case "write" -> Verify.invariant("writer", () -> ++count > 0);
            case "add" -> Verify.invariant("adder", () -> LIST.add(1));
            case "increment" -> Verify.reachable("counter", () -> COUNTER.incrementAndGet() > 0);
            case "block" -> Verify.invariant("locker", () -> lockedCount() >= 0);
            case "choose" -> Verify.invariant("chooser", Verify::anyBoolean);
            case "throw" -> Verify.proposition("first", () -> LIST.get(0) > 0);
            case "cycle" -> Verify.proposition("cyclic", Misuses::throwCycle);
            case "join" -> Verify.atomic(Misuses::joinAnother);
            case "invariant" -> Verify.invariant("not one", () -> count != 1);
            case "assumed" -> {
                Verify.invariant("not one", () -> count != 1);
                Verify.assume(false);
            }
            case "garbage" -> {
                Verify.invariant("not one", () -> count != 1);
                for (int round = 0; round < 200; round++) {
                    LIST.add(new int[100_000].length);
                    for (int i = 0; i < 2_000; i++) {}
                }
            }
            default -> {}
        }
        synchronized (LOCK) {
            count = 1;
            count = 2;
        }
        System.out.println("ended");
    }

    static boolean throwCycle() {
        Error inner = new Error("inner");
        Error outer = new Error("outer", inner);
        inner.initCause(outer);
        throw outer;
    }

    static void joinAnother() {
        Thread other = new Thread(() -> {});
        other.start();
        try {
            other.join();
        } catch (InterruptedException never) {
            throw new AssertionError(never);
        }
    }
}
