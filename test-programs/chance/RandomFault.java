// expect: assertion
// release: 8
// needs: random

import java.util.concurrent.Semaphore;

// A rare random failure forgets to give back the permit.
public class RandomFault {
    public static void main(String[] args) {
        Semaphore connections = new Semaphore(1);
        connections.acquireUninterruptibly();
        if (Math.random() < 0.0001) {
            System.out.println("simulated failure");
        } else {
            connections.release();
        }
        assert connections.availablePermits() == 1 : "leaked a connection";
    }
}
