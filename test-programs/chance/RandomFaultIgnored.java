// expect: verified
// release: 8
// options: --no-random
// covered: plain

import java.util.concurrent.Semaphore;

// With the perturbation off, only the fixed sequence is drawn.
public class RandomFaultIgnored {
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
