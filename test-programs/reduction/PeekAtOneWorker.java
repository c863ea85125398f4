// expect: verified
// options: --outcomes
// outcome: 0 0
// outcome: 0 1
// outcome: 1 0
import java.util.concurrent.atomic.AtomicInteger;

/** One like thread marks itself, while the other is on its way to look at both by their index. */
public class PeekAtOneWorker {
    static final AtomicInteger tickets = new AtomicInteger();
    static final Worker[] workers = {new Worker(), new Worker()};
    static volatile int delay;
    static int first, second;

    static class Worker extends Thread {
        volatile int mark;

        @Override
        public void run() {
            if (tickets.getAndIncrement() == 0) {
                mark = 1;
                return;
            }
            delay = 1;
            delay = 2;
            first = workers[0].mark;
            second = workers[1].mark;
        }
    }

    public static void main(String[] args) throws Exception {
        for (Worker worker : workers) worker.start();
        for (Worker worker : workers) worker.join();
        System.out.println(first + " " + second);
    }
}
