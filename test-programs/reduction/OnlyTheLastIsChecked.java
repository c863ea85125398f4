// expect: assertion
// message: the last worker drew 1
import java.util.concurrent.atomic.AtomicInteger;

/** Fails in two of the six arrangements of three like threads. */
public class OnlyTheLastIsChecked {
    static final AtomicInteger tickets = new AtomicInteger();

    static class Worker extends Thread {
        int ticket;

        @Override
        public void run() {
            ticket = tickets.getAndIncrement();
        }
    }

    public static void main(String[] args) throws Exception {
        Worker[] workers = {new Worker(), new Worker(), new Worker()};
        for (Worker worker : workers) worker.start();
        for (Worker worker : workers) worker.join();
        assert workers[2].ticket != 1 : "the last worker drew 1";
    }
}
