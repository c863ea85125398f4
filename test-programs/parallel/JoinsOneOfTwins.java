// expect: verified
// release: 8
// Two pairs of symmetric threads take tickets. Main joins one thread at a time and reads its ticket,
// so a worker that takes a canonical state for a plain one joins the wrong thread, and loses outcomes.
import java.util.concurrent.atomic.AtomicInteger;

public class JoinsOneOfTwins {
    static final AtomicInteger tickets = new AtomicInteger();

    static class Customer extends Thread {
        final int step;
        int ticket;

        Customer(int step) {
            this.step = step;
        }

        @Override
        public void run() {
            int taken = tickets.addAndGet(step);
            // This makes the search long enough for further workers to join it.
            for (int round = 0; round < 200_000; round++) {}
            ticket = taken;
        }
    }

    public static void main(String[] args) throws InterruptedException {
        Customer[] customers = {new Customer(1), new Customer(1), new Customer(10), new Customer(10)};
        for (Customer customer : customers) {
            customer.start();
        }
        StringBuilder line = new StringBuilder();
        for (Customer customer : customers) {
            customer.join();
            line.append(customer.ticket).append(' ');
        }
        System.out.println(line);
    }
}
