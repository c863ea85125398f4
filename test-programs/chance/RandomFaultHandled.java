// expect: incomplete
// release: 8

import java.util.concurrent.Semaphore;

// The permit always goes back, but not every double can be tried.
public class RandomFaultHandled {
    public static void main(String[] args) {
        Semaphore connections = new Semaphore(1);
        connections.acquireUninterruptibly();
        if (Math.random() < 0.0001) {
            System.out.println("simulated failure");
        }
        connections.release();
        assert connections.availablePermits() == 1 : "leaked a connection";
    }
}
