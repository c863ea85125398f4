// expect: exception
// release: 8
// args: 8
// options: --strategy coverage
// message: NullPointerException

import java.util.concurrent.atomic.AtomicInteger;

// A monitor that sees a session in each of its phases in turn comes to a handler that nobody has
// tried. If it misses a phase, it gives up. The argument is the number of other workers.
public class SessionProtocol {
    static final int OPEN = 1, SIGNED_IN = 2, SENDING = 3, DRAINING = 4, CLOSED = 5;

    static volatile int phase;
    static StringBuilder transcript;

    static void runSession() {
        for (int next = OPEN; next <= CLOSED; next++) {
            phase = next;
        }
    }

    static void monitor() {
        if (phase != OPEN) {
            return;
        }
        if (phase != SIGNED_IN) {
            return;
        }
        if (phase != SENDING) {
            return;
        }
        if (phase == DRAINING) {
            transcript.append("drained");
        }
    }

    static void work(AtomicInteger progress) {
        for (int item = 0; item < 4; item++) {
            progress.incrementAndGet();
        }
    }

    public static void main(String[] args) {
        new Thread(SessionProtocol::runSession).start();
        for (int worker = Integer.parseInt(args[0]); worker > 0; worker--) {
            AtomicInteger progress = new AtomicInteger();
            new Thread(() -> work(progress)).start();
        }
        new Thread(SessionProtocol::monitor).start();
    }
}
