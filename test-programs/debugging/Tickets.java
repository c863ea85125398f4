// expect: assertion
// Two buyers may both see the last ticket. The tests name its lines, so add only at the end.
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;

public class Tickets {
    enum Kind { SEATED, STANDING }

    static class Show {
        final ReentrantLock lock = new ReentrantLock();
        final List<String> buyers = new ArrayList<>();
        final Map<String, Kind> kinds = new HashMap<>();
        final double[] prices = {12.5, 30.0};
        int left = 1;

        synchronized int available() {
            return left;
        }

        void sell(String buyer) {
            lock.lock();
            try {
                buyers.add(buyer);
                kinds.put(buyer, Kind.SEATED);
                synchronized (this) {
                    left--;
                }
            } finally {
                lock.unlock();
            }
        }
    }

    static long opened;

    static void buy(Show show, String buyer) {
        int seen = show.available();
        if (seen > 0) {
            show.sell(buyer);
        }
    }

    public static void main(String[] args) throws InterruptedException {
        opened = 1L << 40;
        Show show = new Show();
        Thread clerk = new Thread(() -> buy(show, "Ada"), "clerk");
        clerk.start();
        buy(show, "Bob");
        clerk.join();
        System.out.println("sold to " + show.buyers.size());
        assert show.left == 0 : "oversold";
    }
}
