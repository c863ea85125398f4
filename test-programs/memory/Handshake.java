// expect: verified
// covered: plain reordering
// release: 9

import java.util.concurrent.atomic.AtomicBoolean;

// A write that is made only because of what was read cannot overtake that read.
public class Handshake {
    public static void main(String[] args) {
        AtomicBoolean asked = new AtomicBoolean();
        AtomicBoolean answered = new AtomicBoolean();
        new Thread(() -> {
            while (!asked.getOpaque()) {}
            answered.setOpaque(true);
        }).start();
        asked.setOpaque(true);
        while (!answered.getOpaque()) {}
        asked.setOpaque(false);
    }
}
