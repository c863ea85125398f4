// expect: deadlock
// release: 8
// needs: random

import java.util.concurrent.ThreadLocalRandom;

// Transfers between random accounts lock them in the order given.
public class RandomTransfers {
    public static void main(String[] args) throws Exception {
        Object[] accounts = {new Object(), new Object(), new Object()};
        Runnable teller = () -> {
            ThreadLocalRandom random = ThreadLocalRandom.current();
            int from = random.nextInt(3);
            int to = random.nextInt(3);
            synchronized (accounts[from]) {
                synchronized (accounts[to]) {}
            }
        };
        Thread other = new Thread(teller);
        other.start();
        teller.run();
        other.join();
    }
}
