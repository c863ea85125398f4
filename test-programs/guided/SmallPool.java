// expect: assertion
// release: 8
// args: 11
// options: --strategy goal
// message: out of connections

import java.util.concurrent.atomic.AtomicInteger;

// A pool has one connection too few, which shows only when every client holds one at once.
// The argument is the number of clients.
public class SmallPool {
    final AtomicInteger inUse = new AtomicInteger();
    final int capacity;

    SmallPool(int capacity) {
        this.capacity = capacity;
    }

    void query() {
        inUse.incrementAndGet();
        assert inUse.get() <= capacity : "out of connections";
        inUse.decrementAndGet();
    }

    public static void main(String[] args) {
        int clients = Integer.parseInt(args[0]);
        SmallPool pool = new SmallPool(clients - 1);
        for (int client = 0; client < clients; client++) {
            new Thread(pool::query).start();
        }
    }
}
