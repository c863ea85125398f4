// expect: verified
// options: --outcomes
// outcome: 1819017253
// outcome: 773033388
// outcome: 823399834
import java.util.concurrent.atomic.AtomicInteger;

/** Any of three like threads can be the second to draw, and then hashes a new object, by its own sequence. */
public class ToldApartByNewHash {
    static final AtomicInteger tickets = new AtomicInteger();

    public static void main(String[] args) {
        Runnable task = () -> {
            if (tickets.getAndIncrement() == 1) {
                System.out.println(new Object().hashCode());
            }
        };
        for (Thread thread : new Thread[] {new Thread(task), new Thread(task), new Thread(task)}) {
            thread.start();
        }
    }
}
