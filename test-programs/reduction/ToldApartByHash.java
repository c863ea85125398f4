// expect: verified
// options: --outcomes
// outcome: false
// outcome: true
import java.util.concurrent.atomic.AtomicInteger;

/** The second to draw asks for its identity hash, which stays with its object. */
public class ToldApartByHash {
    static final AtomicInteger tickets = new AtomicInteger();
    static int hashOfFirst;

    static void work() {
        if (tickets.getAndIncrement() == 1) {
            System.out.println(Thread.currentThread().hashCode() == hashOfFirst);
        }
    }

    public static void main(String[] args) {
        Runnable task = ToldApartByHash::work;
        Thread first = new Thread(task), second = new Thread(task);
        hashOfFirst = first.hashCode();
        first.start();
        second.start();
    }
}
