// expect: verified
// release: 8
// The status is 0 on every schedule.

import java.util.concurrent.atomic.AtomicInteger;

public class ExitZeroWithoutLostUpdate {
    public static void main(String[] args) throws Exception {
        AtomicInteger count = new AtomicInteger();
        Thread other = new Thread(() -> count.incrementAndGet());
        other.start();
        count.incrementAndGet();
        other.join();
        if (count.get() != 2) {
            System.exit(1);
        }
        System.exit(0);
    }
}
