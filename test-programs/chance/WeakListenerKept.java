// expect: verified
// release: 8

import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicInteger;

// A field keeps the listener.
public class WeakListenerKept {
    static Runnable listener;

    public static void main(String[] args) {
        AtomicInteger calls = new AtomicInteger();
        Set<Runnable> listeners = Collections.newSetFromMap(new WeakHashMap<>());
        listener = calls::incrementAndGet;
        listeners.add(listener);
        listeners.forEach(Runnable::run);
        assert calls.get() == 1;
    }
}
