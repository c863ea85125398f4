// expect: deadlock
// A thread waits with only the JDK's code on its stack. The argument adds threads that wait in a lambda.
import java.util.concurrent.Semaphore;

public class StuckInTheJdk {
    public static void main(String[] args) {
        Semaphore empty = new Semaphore(0);
        int others = args.length > 0 ? Integer.parseInt(args[0]) : 0;
        for (int i = 0; i < others; i++) {
            new Thread(() -> empty.acquireUninterruptibly()).start();
        }
        new Thread(empty::acquireUninterruptibly).start();
    }
}
