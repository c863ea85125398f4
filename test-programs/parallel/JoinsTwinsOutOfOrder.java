// expect: verified
// release: 8
// As in JoinsOneOfTwins, but main keeps the symmetric threads in local variables, joins them in another
// order than it started them, and they meet in a Phaser. Here such a worker multiplies the states.
import java.util.concurrent.Phaser;

public class JoinsTwinsOutOfOrder {
    static final Phaser phaser = new Phaser(1);

    abstract static class Party extends Thread {
        int result;

        abstract int act();

        @Override
        public void run() {
            int seen = act();
            // This makes the search long enough for further workers to join it.
            for (int round = 0; round < 100_000; round++) {}
            result = seen;
        }
    }

    static class Joiner extends Party {
        @Override
        int act() {
            phaser.register();
            return phaser.getRegisteredParties();
        }
    }

    static class Watcher extends Party {
        @Override
        int act() {
            return phaser.getRegisteredParties();
        }
    }

    static int resultOf(Party party) throws InterruptedException {
        party.join();
        return party.result;
    }

    public static void main(String[] args) throws InterruptedException {
        Party a = new Joiner(), b = new Joiner(), c = new Watcher(), d = new Watcher();
        a.start();
        b.start();
        c.start();
        d.start();
        System.out.println(1000 * resultOf(c) + 100 * resultOf(d) + 10 * resultOf(b) + resultOf(a));
    }
}
