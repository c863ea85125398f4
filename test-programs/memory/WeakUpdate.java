// expect: assertion
// release: 9
// needs: reordering

import java.util.concurrent.atomic.AtomicBoolean;

// A weak compare-and-set may fail for no reason.
public class WeakUpdate {
    public static void main(String[] args) {
        assert new AtomicBoolean().weakCompareAndSetVolatile(false, true);
    }
}
