package heddle;

import java.util.List;

/**
 * Who makes which calls. They are numbered through its parts: those before the threads start, those
 * of each thread, and those after the threads have ended.
 */
final class Scenario {
    final Call[] calls;
    /** How many calls each part has. */
    private final int[] shape;
    private int key;

    private Scenario(int[] shape, int key) {
        this.shape = shape;
        this.key = key;
        calls = new Call[start(shape.length)];
    }

    /** Heddle explores each, but for those that only permute threads. */
    static Scenario any(List<int[]> shapes, List<Call> operations) {
        int choice = (int) Verify.anyBelow(shapes.size());
        Scenario scenario = new Scenario(shapes.get(choice), choice);
        for (int part = 0; part < scenario.parts(); part++) {
            scenario.fill(part, operations);
        }
        return scenario;
    }

    /** Of two threads with as many calls, the second's never sort before the first's. */
    private void fill(int part, List<Call> operations) {
        boolean isTied = isThread(part) && isThread(part - 1) && shape[part] == shape[part - 1];
        for (int call = start(part); call < start(part + 1); call++) {
            int least = isTied ? operations.indexOf(calls[call - shape[part]]) : 0;
            int choice = least + (int) Verify.anyBelow(operations.size() - least);
            isTied &= choice == least;
            calls[call] = operations.get(choice);
            key = 31 * key + choice;
        }
    }

    int size() {
        return calls.length;
    }

    /** A hash of the choices that made it. */
    int key() {
        return key;
    }

    int parts() {
        return shape.length;
    }

    boolean isThread(int part) {
        return part > 0 && part < shape.length - 1;
    }

    /** The threads without a call come last. */
    int busyThreads() {
        int threads = 0;
        while (isThread(threads + 1) && shape[threads + 1] > 0) {
            threads++;
        }
        return threads;
    }

    /** The first call of a part. */
    int start(int part) {
        int start = 0;
        for (int earlier = 0; earlier < part; earlier++) {
            start += shape[earlier];
        }
        return start;
    }

    String callerOf(int call) {
        int part = 0;
        while (start(part + 1) <= call) {
            part++;
        }
        return isThread(part) ? "thread " + part : part == 0 ? "before" : "after";
    }

    boolean mayWait() {
        for (Call call : calls) {
            if (call.mayWait()) {
                return true;
            }
        }
        return false;
    }

    /** For each call, the set of those that come before it on every schedule. */
    long[] programOrder() {
        long[] predecessors = new long[size()];
        for (int part = 0; part < parts(); part++) {
            long otherThreads = isThread(part) ? below(start(part)) & ~below(start(1)) : 0;
            for (int call = start(part); call < start(part + 1); call++) {
                predecessors[call] = below(call) & ~otherThreads;
            }
        }
        return predecessors;
    }

    /** The set of the calls whose numbers are lower. */
    static long below(int call) {
        return (1L << call) - 1;
    }
}
