// expect: verified
// covered: plain reordering
// release: 9

import java.lang.invoke.VarHandle;

// Two fences publish through a plain field, and the loop cannot keep what it has read.
public class Fenced {
    static long cursor;
    static int entry;

    static long cursor() {
        long value = cursor;
        VarHandle.acquireFence();
        return value;
    }

    public static void main(String[] args) {
        new Thread(() -> {
            entry = 7;
            VarHandle.releaseFence();
            cursor = 1;
        }).start();
        while (cursor() == 0) {}
        assert entry == 7;
    }
}
