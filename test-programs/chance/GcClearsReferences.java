// expect: verified
// release: 8

import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.WeakHashMap;

// System.gc clears and enqueues what is only weakly reachable, and nothing else.
public class GcClearsReferences {
    public static void main(String[] args) throws Exception {
        Map<Object, String> cache = new WeakHashMap<>();
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        Object key = new Object();
        Reference<Object> weak = new WeakReference<>(key);
        Reference<Object> phantom = new PhantomReference<>(key, queue);
        Reference<Object> soft = new SoftReference<>(new Object());
        Reference<Object> weakToSoft = new WeakReference<>(soft.get());
        Object kept = new Object();
        cache.put(key, "dropped");
        cache.put(kept, "kept by a variable that is not read again");
        key = null;
        System.gc();
        assert weak.get() == null && queue.remove() == phantom;
        assert weakToSoft.get() == soft.get();
        assert cache.size() == 1 : cache;
    }
}
