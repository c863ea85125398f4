// expect: verified
// options: --outcomes
// outcome: 0 of 1
// outcome: 0 of 2
// outcome: 1 of 2
import java.util.concurrent.atomic.AtomicInteger;

/** Main may go on when either of two like threads has ended, since either can be the first. */
public class JoinsOneOfTwo {
    static final AtomicInteger tickets = new AtomicInteger();
    static volatile boolean hasWinner;

    static class Worker extends Thread {
        int ticket;

        @Override
        public void run() {
            ticket = tickets.getAndIncrement();
            if (ticket == 0) {
                hasWinner = true;
            }
        }
    }

    public static void main(String[] args) throws InterruptedException {
        Worker first = new Worker(), second = new Worker();
        first.start();
        second.start();
        first.join();
        System.out.println(first.ticket + " of " + tickets.get());
    }
}
