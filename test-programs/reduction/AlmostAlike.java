// expect: verified
// options: --outcomes
// outcome: 10
// outcome: 11
import java.util.concurrent.atomic.AtomicInteger;

/** The threads differ in one number, so the first can never have the result of the second. */
public class AlmostAlike {
    static final AtomicInteger tickets = new AtomicInteger();

    static class Worker extends Thread {
        int result;

        Worker(int start) {
            result = start;
        }

        @Override
        public void run() {
            int ticket = tickets.getAndIncrement();
            result += ticket;
        }
    }

    public static void main(String[] args) throws InterruptedException {
        Worker first = new Worker(10), second = new Worker(20);
        first.start();
        second.start();
        first.join();
        second.join();
        System.out.println(first.result);
    }
}
