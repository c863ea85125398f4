// expect: verified
// options: --outcomes
// outcome: false
// outcome: true
import java.util.concurrent.atomic.AtomicInteger;

/** A thread group lists like threads in the order of their starts, and so tells them apart. */
public class RollCall {
    static final AtomicInteger tickets = new AtomicInteger();
    static final ThreadGroup group = new ThreadGroup("workers");
    static volatile boolean isCalled;

    static void work() {
        if (tickets.getAndIncrement() == 1) {
            Thread[] listed = new Thread[2];
            group.enumerate(listed);
            System.out.println(listed[0] == Thread.currentThread());
            isCalled = true;
        }
        while (!isCalled) Thread.onSpinWait();
    }

    public static void main(String[] args) {
        Runnable work = RollCall::work;
        Thread first = new Thread(group, work), second = new Thread(group, work);
        first.start();
        second.start();
    }
}
