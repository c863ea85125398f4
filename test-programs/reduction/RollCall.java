// expect: verified
// options: --outcomes
// outcome: -1 0
// outcome: 1 -1
import java.util.concurrent.atomic.AtomicInteger;

/** A thread group lists like threads in the order of their starts, and so tells them apart. */
public class RollCall {
    static final AtomicInteger tickets = new AtomicInteger();
    static final ThreadGroup group = new ThreadGroup("workers");
    static volatile boolean isCalled;

    static class Worker extends Thread {
        int isListedFirst = -1;

        Worker() {
            super(group, "worker");
        }

        @Override
        public void run() {
            if (tickets.getAndIncrement() == 1) {
                Thread[] listed = new Thread[2];
                group.enumerate(listed);
                isListedFirst = listed[0] == this ? 1 : 0;
                isCalled = true;
            }
            while (!isCalled) Thread.onSpinWait();
        }
    }

    public static void main(String[] args) throws Exception {
        Worker first = new Worker(), second = new Worker();
        first.start();
        second.start();
        first.join();
        second.join();
        System.out.println(first.isListedFirst + " " + second.isListedFirst);
    }
}
