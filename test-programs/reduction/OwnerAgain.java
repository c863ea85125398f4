// expect: verified
import java.util.concurrent.atomic.AtomicInteger;

/** A like thread gives an object the very content that it had before any thread was started. */
public class OwnerAgain {
    static final AtomicInteger tickets = new AtomicInteger();
    static final Seat seat = new Seat();
    static volatile int delay;

    static class Seat {
        volatile Thread owner;
    }

    static void work() {
        boolean sits = tickets.getAndIncrement() == 0;
        for (int round = 0; round < 2; round++) {
            if (sits) seat.owner = Thread.currentThread();
            delay = round;
            assert sits == (seat.owner == Thread.currentThread());
        }
    }

    public static void main(String[] args) throws Exception {
        Runnable task = OwnerAgain::work;
        Thread first = new Thread(task), second = new Thread(task), earlier = new Thread();
        seat.owner = first;
        earlier.start();
        earlier.join();
        seat.owner = null;
        first.start();
        second.start();
    }
}
