// expect: verified
// Depends on an identity hash and on a timed wait.
public class Assumes {
    public static void main(String[] args) throws InterruptedException {
        Object lock = new Object();
        System.out.println(System.identityHashCode(lock));
        synchronized (lock) {
            lock.wait(10);
        }
    }
}
