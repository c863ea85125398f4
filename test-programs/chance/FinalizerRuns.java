// expect: verified
// release: 9

import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.util.concurrent.atomic.AtomicInteger;

// A finalizer runs once, and only then is its object's phantom reference enqueued.
@SuppressWarnings({"deprecation", "removal"})
public class FinalizerRuns {
    static final AtomicInteger FINALIZED = new AtomicInteger();
    static final Resource KEPT = new Resource();

    static class Resource {
        @Override
        protected void finalize() {
            FINALIZED.incrementAndGet();
        }
    }

    public static void main(String[] args) throws Exception {
        Thread maker = new Thread(() -> new Resource() {});
        maker.start();
        maker.join();
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        Reference<Object> phantom = new PhantomReference<>(new Resource(), queue);
        System.gc();
        assert !phantom.isEnqueued();
        System.runFinalization();
        assert FINALIZED.get() == 2 : FINALIZED;
        System.gc();
        System.runFinalization();
        assert FINALIZED.get() == 2 && queue.poll() == phantom;
    }
}
