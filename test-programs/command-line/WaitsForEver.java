// expect: deadlock
// Waits for a notification that nobody sends.
public class WaitsForEver {
    public static void main(String[] args) throws InterruptedException {
        Object lock = new Object();
        synchronized (lock) {
            lock.wait();
        }
    }
}
