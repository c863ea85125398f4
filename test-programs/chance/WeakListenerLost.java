// expect: assertion
// release: 8
// needs: collection

import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicInteger;

// The only reference to the listener is weak, so any collection drops it.
public class WeakListenerLost {
    public static void main(String[] args) {
        AtomicInteger calls = new AtomicInteger();
        Set<Runnable> listeners = Collections.newSetFromMap(new WeakHashMap<>());
        listeners.add(calls::incrementAndGet);
        listeners.forEach(Runnable::run);
        assert calls.get() == 1;
    }
}
