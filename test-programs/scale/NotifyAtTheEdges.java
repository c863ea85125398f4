// expect: deadlock
// release: 8
// Three producers and a consumer share one monitor, and `notify` only at the edges of a large buffer.
import java.util.ArrayDeque;
import java.util.concurrent.atomic.AtomicInteger;

public class NotifyAtTheEdges {
    static final int CAPACITY = 128;
    static final Object buffer = new Object();
    static final ArrayDeque<Integer> items = new ArrayDeque<>();

    static volatile boolean isConsuming;
    static final AtomicInteger serial = new AtomicInteger();

    static void await() {
        try {
            buffer.wait();
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    public static void main(String[] args) {
        Thread consumer = new Thread(() -> {
            isConsuming = true;
            while (true) {
                synchronized (buffer) {
                    while (items.isEmpty()) {
                        await();
                    }
                    items.remove();
                    if (items.size() == CAPACITY - 1) {
                        buffer.notify();
                    }
                }
            }
        });
        consumer.setDaemon(true);
        consumer.start();
        for (int p = 0; p < 3; p++) {
            int id = p;
            new Thread(() -> {
                for (int i = 0; i < 50; i++) {
                    int item = serial.incrementAndGet() * 3 + id;
                    synchronized (buffer) {
                        while (items.size() == CAPACITY) {
                            await();
                        }
                        items.add(item);
                        if (items.size() == 1) {
                            buffer.notify();
                        }
                    }
                }
            }).start();
        }
    }
}
