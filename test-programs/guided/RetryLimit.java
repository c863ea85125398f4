// expect: exception
// release: 8
// args: 8
// options: --strategy interleaving
// message: gave up

import java.util.concurrent.atomic.AtomicInteger;

// An optimistic reader gives up after five conflicts, which it meets only if the writer moves
// during each of its tries. The argument is the number of other workers.
public class RetryLimit {
    static final AtomicInteger version = new AtomicInteger();

    static void write() {
        for (int update = 0; update < 100; update++) {
            version.incrementAndGet();
        }
    }

    static void read() {
        for (int attempt = 0; attempt < 5; attempt++) {
            int before = version.get();
            if (version.get() == before) {
                return;
            }
        }
        throw new IllegalStateException("gave up");
    }

    static void poll() {
        for (int lookup = 0; lookup < 10; lookup++) {
            read();
        }
    }

    static void work(AtomicInteger progress) {
        for (int item = 0; item < 4; item++) {
            progress.incrementAndGet();
        }
    }

    public static void main(String[] args) {
        new Thread(RetryLimit::write).start();
        for (int worker = Integer.parseInt(args[0]); worker > 0; worker--) {
            AtomicInteger progress = new AtomicInteger();
            new Thread(() -> work(progress)).start();
        }
        new Thread(RetryLimit::poll).start();
    }
}
