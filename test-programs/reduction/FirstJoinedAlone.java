// expect: verified
// options: --outcomes
// outcome: 0 1
// outcome: 1 0
// outcome: 1 1
import java.util.concurrent.atomic.AtomicInteger;

/** Either of two like threads may be the one that main joins before it looks. */
public class FirstJoinedAlone {
    static final AtomicInteger tickets = new AtomicInteger();
    static volatile int left, right;

    static void work() {
        if (tickets.getAndIncrement() == 0) left = 1;
        else right = 1;
    }

    public static void main(String[] args) throws Exception {
        Runnable task = FirstJoinedAlone::work;
        Thread first = new Thread(task), second = new Thread(task);
        first.start();
        second.start();
        first.join();
        System.out.println(left + " " + right);
    }
}
