// expect: property
// message: does not allow lose here: expected win

import heddle.Protocol;
import java.util.concurrent.atomic.AtomicBoolean;

// Only a protocol tells these threads apart.
public class UnlikeOwners {
    static final AtomicBoolean isTaken = new AtomicBoolean();

    static class Runner extends Thread {
        void win() {}

        void lose() {}

        @Override
        public void run() {
            if (isTaken.getAndSet(true)) {
                lose();
            } else {
                win();
            }
        }
    }

    public static void main(String[] args) {
        Runner favourite = Protocol.of(new Runner(), "win lose?");
        Runner other = new Runner();
        favourite.start();
        other.start();
    }
}
