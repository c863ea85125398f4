// expect: verified
// covered: plain reordering
// release: 9
// races: none

import java.util.concurrent.atomic.AtomicReferenceArray;

// A queue for one producer and one consumer, on releases and acquires.
public class RingBuffer {
    static final AtomicReferenceArray<int[]> SLOTS = new AtomicReferenceArray<>(2);

    static void offer(int slot, int value) {
        while (SLOTS.getAcquire(slot) != null) {}
        SLOTS.setRelease(slot, new int[] {value});
    }

    static int take(int slot) {
        int[] message;
        while ((message = SLOTS.getAcquire(slot)) == null) {}
        SLOTS.setRelease(slot, null);
        return message[0];
    }

    public static void main(String[] args) {
        new Thread(() -> {
            for (int i = 0; i < 3; i++) {
                offer(i % 2, i + 1);
            }
        }).start();
        for (int i = 0; i < 3; i++) {
            assert take(i % 2) == i + 1;
        }
    }
}
