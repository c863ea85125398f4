// expect: verified
// options: --outcomes --no-arbitrary
// outcome: 1036370006
// outcome: 1984514908
// outcome: 421779079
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
