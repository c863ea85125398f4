// expect: verified
// release: 8
// covered: plain random

import java.util.concurrent.ThreadLocalRandom;

// Transfers between random accounts lock the lower one first.
public class RandomTransfersInOrder {
    public static void main(String[] args) throws Exception {
        Object[] accounts = {new Object(), new Object(), new Object()};
        Runnable teller = () -> {
            ThreadLocalRandom random = ThreadLocalRandom.current();
            int from = random.nextInt(3);
            int to = random.nextInt(3);
            synchronized (accounts[Math.min(from, to)]) {
                synchronized (accounts[Math.max(from, to)]) {}
            }
        };
        Thread other = new Thread(teller);
        other.start();
        teller.run();
        other.join();
    }
}
