// expect: assertion
// release: 9
// needs: reordering

import java.lang.invoke.VarHandle;

// A fence of the reader needs one of the writer.
public class FencedOnOneSide {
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
            cursor = 1;
        }).start();
        while (cursor() == 0) {}
        assert entry == 7;
    }
}
