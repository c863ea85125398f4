// expect: verified
// covered: plain reordering
// release: 9
// options: --livelocks

import java.util.concurrent.atomic.AtomicBoolean;

// An opaque read sees the write in the end, so no fair cycle has a stale one.
public class StopFlagOpaque {
    public static void main(String[] args) throws Exception {
        AtomicBoolean stop = new AtomicBoolean();
        Thread worker = new Thread(() -> {
            while (!stop.getOpaque()) {}
        });
        worker.start();
        stop.setOpaque(true);
        worker.join();
    }
}
