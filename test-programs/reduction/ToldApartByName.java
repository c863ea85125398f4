// expect: verified
// options: --outcomes
// outcome: Thread-0
// outcome: Thread-1
// outcome: Thread-2
import java.util.concurrent.atomic.AtomicInteger;

/** Any of three like threads can be the second to draw, and then says its name. */
public class ToldApartByName {
    static final AtomicInteger tickets = new AtomicInteger();

    public static void main(String[] args) {
        Runnable task = () -> {
            if (tickets.getAndIncrement() == 1) {
                System.out.println(Thread.currentThread().getName());
            }
        };
        for (Thread thread : new Thread[] {new Thread(task), new Thread(task), new Thread(task)}) {
            thread.start();
        }
    }
}
