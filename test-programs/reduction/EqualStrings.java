// expect: verified
// options: --outcomes
// outcome: 1
// outcome: 2
import java.util.concurrent.atomic.AtomicInteger;

/** Two threads hold equal strings, but only one of them holds the literal. */
public class EqualStrings {
    static final AtomicInteger tickets = new AtomicInteger();

    static class Worker extends Thread {
        final String key;

        Worker(String key) {
            this.key = key;
        }

        @Override
        public void run() {
            int ticket = tickets.incrementAndGet();
            if (key == "key") System.out.println(ticket);
        }
    }

    public static void main(String[] args) {
        Worker first = new Worker("key"), second = new Worker(new String("key"));
        first.start();
        second.start();
    }
}
