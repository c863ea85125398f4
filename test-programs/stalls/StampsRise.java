// expect: verified
// release: 8
// covered: plain stall

// Each read is later than the last, also in a loop beside another thread.
public class StampsRise {
    public static void main(String[] args) throws Exception {
        new Thread(() -> {}).start();
        long last = System.nanoTime();
        for (int i = 0; i < 30; i++) {
            long now = System.nanoTime();
            assert now > last;
            last = now;
        }
    }
}
