// expect: property
import heddle.Verify;
import java.util.concurrent.Semaphore;

public class Invariant {
    static final Semaphore door = new Semaphore(2);
    static volatile boolean reading, writing;

    public static void main(String[] args) {
        Verify.invariant("one at a time", () -> !(reading && writing));
        new Thread(() -> {
            door.acquireUninterruptibly();
            reading = true;
            reading = false;
            door.release();
        }).start();
        door.acquireUninterruptibly();
        writing = true;
        writing = false;
        door.release();
    }
}
