// expect: exception
// release: 8
// args: 8
// options: --strategy fsm
// message: not configured

import java.util.concurrent.atomic.AtomicInteger;

// A request fails if it gets through all its stages before the configuration is loaded.
// The argument is the number of other workers.
public class EarlyRequest {
    static volatile String configuration;
    static volatile String stage;

    interface Handler {
        void handle();
    }

    static class Router implements Handler {
        final Handler next;

        Router(Handler next) {
            this.next = next;
        }

        @Override
        public void handle() {
            stage = "parsed";
            stage = "authorised";
            stage = "routed";
            next.handle();
        }
    }

    static void respond() {
        stage = "responding";
        if (configuration == null) {
            throw new IllegalStateException("not configured");
        }
    }

    static void work(AtomicInteger progress) {
        for (int item = 0; item < 4; item++) {
            progress.incrementAndGet();
        }
    }

    public static void main(String[] args) {
        new Thread(() -> configuration = "loaded").start();
        for (int worker = Integer.parseInt(args[0]); worker > 0; worker--) {
            AtomicInteger progress = new AtomicInteger();
            new Thread(() -> work(progress)).start();
        }
        Router router = new Router(EarlyRequest::respond);
        new Thread(() -> router.handle()).start();
    }
}
