// expect: assertion
// release: 8
// needs: reordering

import java.util.concurrent.atomic.AtomicInteger;

// Even an update can find the zero from before the constructor.
public class PublishedAtomic {
    static class Config {
        AtomicInteger left = new AtomicInteger(5);
    }

    static Config shared;

    public static void main(String[] args) {
        new Thread(() -> {
            shared = new Config();
        }).start();
        Config seen = shared;
        AtomicInteger left = seen == null ? null : seen.left;
        assert left == null || left.decrementAndGet() == 4;
    }
}
