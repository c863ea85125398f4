// expect: exception
// release: 8
// args: 8
// options: --strategy efsm
// message: no licence

import java.util.concurrent.atomic.AtomicInteger;

// An export fails if it ends before the licence is loaded. Every thread reports its progress
// through one helper, so without the calling context, each seems about to return to the failure.
// The argument is the number of other workers.
public class SharedHelper {
    static volatile String licence;

    static void report(AtomicInteger progress) {
        progress.incrementAndGet();
    }

    static void export(AtomicInteger progress) {
        report(progress);
        report(progress);
        report(progress);
        report(progress);
        if (licence == null) {
            throw new IllegalStateException("no licence");
        }
    }

    static void work(AtomicInteger progress) {
        for (int item = 0; item < 4; item++) {
            report(progress);
        }
    }

    public static void main(String[] args) {
        new Thread(() -> licence = "loaded").start();
        for (int worker = Integer.parseInt(args[0]); worker > 0; worker--) {
            AtomicInteger progress = new AtomicInteger();
            new Thread(() -> work(progress)).start();
        }
        AtomicInteger progress = new AtomicInteger();
        new Thread(() -> export(progress)).start();
    }
}
