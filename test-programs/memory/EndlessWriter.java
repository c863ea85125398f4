// expect: verified
// covered: plain reordering
// release: 9

import java.util.concurrent.atomic.AtomicInteger;

// A variable keeps only so many writes, so a loop that writes has finitely many states.
public class EndlessWriter {
    public static void main(String[] args) {
        AtomicInteger beat = new AtomicInteger();
        Thread heart = new Thread(() -> {
            while (true) {
                beat.setOpaque(1);
                beat.setOpaque(2);
            }
        });
        heart.setDaemon(true);
        heart.start();
        assert beat.getOpaque() <= 2;
    }
}
